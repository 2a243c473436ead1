from django.urls import path

from arena.projector import views

urlpatterns = [path("projector", views.projector)]

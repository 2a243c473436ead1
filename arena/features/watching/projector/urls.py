from django.urls import path

from arena.features.watching.projector import views

urlpatterns = [path("projector", views.projector)]

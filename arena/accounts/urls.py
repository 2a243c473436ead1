from django.urls import path

from arena.accounts import views

urlpatterns = [path("login/<str:secret>", views.follow_link, name="organiser-link")]

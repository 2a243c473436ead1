from django.urls import path

from arena.core.accounts import views

urlpatterns = [path("login/<str:secret>", views.follow_link, name="organiser-link")]

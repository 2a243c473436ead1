from django.urls import path

from arena.features.ratings import views

urlpatterns = [path("ratings", views.ratings), path("ratings/head-to-head", views.head_to_head)]

from django.urls import path

from arena.features.people import views

urlpatterns = [
    path("people", views.choose, name="people"),
    path("people/<str:code>", views.party, name="party"),
]

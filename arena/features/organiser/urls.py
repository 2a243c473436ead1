from django.contrib import admin
from django.urls import path

from arena.features.organiser import panel, views

for_organisers = admin.site.admin_view

urlpatterns = [
    path("room/<str:code>", views.phone_check),
    path("demo", views.demo),
    path("admin/", for_organisers(panel.home)),
    path("admin/events/", for_organisers(panel.events)),
    path("admin/events/new/", for_organisers(panel.event_form)),
    path("admin/events/<int:event_id>/", for_organisers(panel.event_form)),
    path("admin/room/", for_organisers(panel.check_room)),
]

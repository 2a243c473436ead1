from django.contrib import admin
from django.urls import path, re_path

from arena.features.exports import views

EXTENSION = r"\.(?P<extension>csv|json)$"

urlpatterns = [
    re_path(r"^results/(?P<subject>standings|matches|ratings)" + EXTENSION, views.of_event),
    re_path(
        r"^results/tournaments/(?P<tournament_id>[0-9]{1,18})/(?P<subject>standings|matches)" + EXTENSION,
        views.of_tournament,
    ),
    path("admin/results/", admin.site.admin_view(views.panel)),
]

from django.contrib import admin
from django.urls import path

from arena.base.layout import modules_named
from arena.entry.api_root import api

urlpatterns = [
    *[
        route
        for name in ("views", "urls")
        for it in modules_named(name)
        for route in vars(it).get("urlpatterns", [])
    ],
    path("admin/", admin.site.urls),
    path("api/", api.urls),
]

handler400 = "arena.base.web.refusals.bad_request"
handler403 = "arena.base.web.refusals.forbidden"
handler404 = "arena.base.web.refusals.not_found"
handler500 = "arena.base.web.refusals.server_error"

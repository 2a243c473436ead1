from django.contrib import admin
from django.urls import include, path

from arena.api.root import api
from arena.layout import modules_named

urlpatterns = [
    *[path("", include(module)) for module in modules_named("urls")],
    path("admin/", admin.site.urls),
    path("api/", api.urls),
]

handler400 = "arena.web.refusals.bad_request"
handler403 = "arena.web.refusals.forbidden"
handler404 = "arena.web.refusals.not_found"
handler500 = "arena.web.refusals.server_error"

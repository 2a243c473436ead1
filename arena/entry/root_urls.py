from django.contrib import admin
from django.urls import path

from arena.base.layout import modules_named
from arena.entry.api_root import api

_modules = [*modules_named("views"), *modules_named("urls")]
_pages = [route for module in _modules for route in getattr(module, "urlpatterns", [])]
urlpatterns = [*_pages, path("admin/", admin.site.urls), path("api/", api.urls)]

handler400 = "arena.base.web.refusals.bad_request"
handler403 = "arena.base.web.refusals.forbidden"
handler404 = "arena.base.web.refusals.not_found"
handler500 = "arena.base.web.refusals.server_error"

from collections.abc import Callable

from django.contrib import admin
from django.contrib.auth import login
from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import User
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, path
from django.views.decorators.http import require_GET, require_safe

from arena.base.errors import Forbidden
from arena.base.web.request import Request
from arena.core.accounts.tokens import redeem_link


def admin_page(route: str, view: Callable[..., HttpResponse], name: str | None = None) -> URLPattern:
    """The route of a page that only the organiser sees. It only shows: its buttons and forms call the API."""
    return path(f"admin/{route}", admin.site.admin_view(require_safe(view)), name=name)


@require_GET
def follow_link(request: Request, secret: str) -> HttpResponse:
    if redeem_link(secret):
        rights = {"is_active": True, "is_staff": True, "is_superuser": True}
        user, _ = User.objects.update_or_create(
            username="organiser", defaults=rights, create_defaults={**rights, "password": make_password(None)}
        )
        login(request, user)
    elif not request.actor.is_organiser:
        raise Forbidden("This link has been used or has expired. `arena login` prints a fresh one.")
    return redirect("/projector/remote" if "remote" in request.GET else "/admin/")


urlpatterns = [path("login/<str:secret>", follow_link, name="organiser-link")]

"""Refusals and errors as responses: JSON for the API, a page for people."""

from django.db import DataError
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.urls import is_valid_path
from django.utils.encoding import escape_uri_path

from arena.base.database import storage_refusal
from arena.base.errors import Forbidden, NotFound
from arena.base.web.gate import untrusted_proxy
from games.errors import Refusal


def refusal_for(error: Exception) -> Refusal | None:
    """Nothing for an error that is the arena's own fault."""
    if isinstance(error, Refusal):
        return error
    # How SQLite and PostgreSQL turn down a value that no column could hold.
    if isinstance(error, OverflowError | DataError):
        return Refusal("A number in the request is too large, or a text is too long or has a NUL character.")
    return storage_refusal(error)


def refuse(request: HttpRequest, refusal: Refusal) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": str(refusal)}, status=refusal.status)
    context = {"status": refusal.status, "message": str(refusal)}
    return render(request, "refusal.html", context, status=refusal.status)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refuse(request, Refusal("The request is malformed or too large."))


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refuse(request, Forbidden("You may not do that."))


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    # As typed on a phone: /Join/
    tidy = request.path.rstrip("/").lower()
    if request.method == "GET" and not request.resolver_match and is_valid_path(tidy):
        query = request.GET.urlencode()
        return HttpResponseRedirect(escape_uri_path(tidy) + (query and f"?{query}"))
    return refuse(request, NotFound("There is nothing at this address."))


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    return refuse(request, csrf_refusal(request))


def csrf_refusal(request: HttpRequest) -> Forbidden:
    # The browser sees HTTPS and the arena does not, so something in between has taken it off.
    if request.headers.get("Origin", "").startswith("https://") and not request.is_secure():
        host = request.headers.get("X-Forwarded-Host") or request.get_host()
        if request.headers["Origin"].lower() == f"https://{host.lower()}":
            return Forbidden(untrusted_proxy(request.META["REMOTE_ADDR"], host))
    return Forbidden("This form is out of date or came from another site. Reload and try again.")


def server_error(request: HttpRequest) -> HttpResponse:
    message = "The arena failed. Its terminal has the details."
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": message}, status=500)
    # Rendered without the request, whose session and database may be what failed.
    return HttpResponse(render_to_string("refusal.html", {"status": 500, "message": message}), status=500)

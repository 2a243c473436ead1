"""What every response goes through."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

from arena.base.web.refusals import refusal_for, refuse

CONTENT_POLICY = (
    "default-src 'self'; img-src 'self' data:; connect-src 'self' {sockets}; "
    "object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)


class HeadersAndRefusals:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self.get_response(request)
        # Older Safari does not count a websocket to the same host as 'self'. It has no syntax for IPv6 hosts.
        host = request.get_host()
        sockets = "" if host.startswith("[") else f"{'wss' if request.is_secure() else 'ws'}://{host}"
        response.headers.setdefault("Content-Security-Policy", CONTENT_POLICY.format(sockets=sockets))
        if request.is_secure():
            for cookie in response.cookies.values():
                cookie["secure"] = True
        return response

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        refusal = refusal_for(error)
        return refuse(request, refusal) if refusal else None

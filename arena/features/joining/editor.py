"""The sandbox in which the editor's programs run.

A visitor's code never comes here. It stays in their browser, which runs it in a worker inside the sandbox frame.
"""

from base64 import b64encode
from hashlib import sha256

from django.http import HttpRequest, HttpResponse

from arena.base.layout import shipped_folder

# `sandbox` gives the frame an origin of its own, with no cookies or storage. Its worker inherits the whole policy,
# so it may compile the visitor's code but load and contact nothing.
SANDBOX_POLICY = (
    "sandbox allow-scripts; default-src 'none'; script-src 'sha256-{script}' 'unsafe-eval'; worker-src blob:; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'self'"
)


def sandbox(request: HttpRequest) -> HttpResponse:
    script = (shipped_folder("static") / "features" / "joining" / "sandbox.js").read_text("utf-8")
    policy = SANDBOX_POLICY.format(script=b64encode(sha256(script.encode()).digest()).decode())
    page = f"<!doctype html><title>Sandbox</title><script>{script}</script>"
    return HttpResponse(page, headers={"Content-Security-Policy": policy})

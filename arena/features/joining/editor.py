"""What the editor needs to run a program: a sandbox, Python, and the game's starters and rules.

The arena never runs a visitor's code. Their browser does, in a worker inside the sandbox frame.
"""

import gzip
from base64 import b64encode
from functools import cache
from hashlib import sha256
from importlib.metadata import version
from importlib.resources import files

from django.http import HttpRequest, HttpResponse

from arena.base.layout import shipped_folder
from arena.features.kits.writing import first_program
from games.bundle import rules_source
from games.contract import Game, Message
from games.general.kits.shapes import adapter_source

BRYTHON_VERSION = version("brython")
# `sandbox` gives the frame an origin of its own, with no cookies or storage. Its worker inherits the whole policy,
# so it may compile the visitor's code but load and contact nothing.
SANDBOX_POLICY = (
    "sandbox allow-scripts; default-src 'none'; script-src 'sha256-{script}' 'unsafe-eval'; worker-src blob:; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'self'"
)


@cache
def starters_and_rules(game: Game) -> Message:
    """`rules` and `adapter` are Python, for looking ahead and for other contests' bots."""
    starters = {language: first_program(game, language) for language in ("python", "javascript")}
    return starters | {
        "moves": list(game.protocol.moves),
        "rules": rules_source(game),
        "adapter": adapter_source(game),
    }


def sandbox(request: HttpRequest) -> HttpResponse:
    script = (shipped_folder("static") / "features" / "joining" / "editor" / "sandbox.js").read_text("utf-8")
    policy = SANDBOX_POLICY.format(script=b64encode(sha256(script.encode()).digest()).decode())
    page = f"<!doctype html><title>Sandbox</title><script>{script}</script>"
    return HttpResponse(page, headers={"Content-Security-Policy": policy})


def brython(request: HttpRequest) -> HttpResponse:
    """Packed to a fifth, for a room on one Wi-Fi. The page asks for it by version, so a browser may keep it."""
    headers = {"Content-Encoding": "gzip", "Cache-Control": "private, max-age=31536000, immutable"}
    return HttpResponse(_packed_brython(), "text/javascript; charset=utf-8", headers=headers)


@cache
def _packed_brython() -> bytes:
    core, library = (
        files("brython").joinpath("data", it).read_bytes() for it in ("brython.js", "brython_stdlib.js")
    )
    # It is run by `eval`, where strict mode would keep its variables from being global.
    return gzip.compress(b"%b\n;%b" % (core.replace(b'"use strict";', b"", 1), library), 5)

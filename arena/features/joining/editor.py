"""What the editor needs from the server: a first program for a game, and the sandbox in which programs run.

A visitor's code never comes here. It stays in their browser, which runs it in a worker inside the sandbox frame.
"""

import json
from base64 import b64encode
from hashlib import sha256
from random import Random

from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string

from arena.base.layout import shipped_folder
from arena.features.kits.catalogue import moves_of
from games.contract import Game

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


def first_program(game: Game) -> str:
    rules = game.new_rules(game.read_settings({}), 2)
    briefing, question = rules.briefing(0, ("ada", "bob")), rules.question(rules.opening(), 0)
    context = {
        "moves": moves_of(game) and json.dumps(moves_of(game)),
        "briefing": briefing and json.dumps(briefing),
        "question": {key: json.dumps(value) for key, value in (question or {}).items()},
        "remembers": not game.protocol.stateless,
        "example": json.dumps(game.house_bot("random")(briefing, Random(1)).move(question)),
    }
    return render_to_string("features/joining/first_program.txt", context).lstrip()

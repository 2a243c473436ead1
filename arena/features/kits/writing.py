"""Writes a kit's source.

`templates/LANGUAGE.txt` plays matches, and either listens, connects out (`templates/connecting/`) or hosts an author's
file (`templates/hosting/`). `templates/isolating/` keeps its matches apart. A protocol's `kits/LANGUAGE.txt` extends it
with the function to edit.
"""

import base64
import json
import re
import zlib
from pathlib import Path
from random import Random

from django.template import Context, Engine, Origin
from django.template.loaders import filesystem

import games
from arena.features.kits.catalogue import Kit, can_listen, get_kit, template_folders
from arena.features.kits.literals import LITERALS
from games.bundle import rules_source
from games.contract import Game, Message
from games.errors import Refusal
from games.general.kits.shapes import adapter_source
from games.referee import Referee

COMMON_FOLDERS = (Path(games.__file__).parent / "general" / "kits", Path(__file__).parent / "templates")
LINE_OF_TAGS = re.compile(r"^((?:\{%[^%\n]*%\})+)\n", re.MULTILINE)
LONGEST_EXAMPLE = 400
TEXTS = {
    "agent": "ArenaKit/1",
    "too_slow": "It was still thinking at the deadline. Is this an endless loop?",
    "new_token_advice": "If its token was replaced, get the kit again from your bot's page, "
    "and copy its token to the top of this file.",
    "local_network_advice": "On a Mac, allow this terminal in System Settings > "
    "Privacy & Security > Local Network, then reopen it.",
    "certificate_advice": "This Python finds no certificate that it trusts for the arena. If it is from python.org "
    "on a Mac, run Install Certificates.command in its folder under Applications. "
    "Elsewhere, set SSL_CERT_FILE to a file of certificates.",
}


class Loader(filesystem.Loader):
    """Drops the line end after a line of template tags, which would leave a blank line in the kit."""

    def get_contents(self, origin: Origin) -> str:
        return LINE_OF_TAGS.sub(r"\1", super().get_contents(origin))


def write_kit(kit: Kit, game: Game, name: str, arena_url: str = "", token: str = "") -> str:
    """With `arena_url` the bot connects out to that arena. Without, it listens."""
    if not arena_url and not can_listen(game, kit):
        raise Refusal(f"The {kit.title} kit for {game.title} only connects out: add --connect ARENA_URL.")
    mode = {"connects": bool(arena_url)}
    return _render(kit, game, mode, name=name, url=arena_url.rstrip("/"), token=token)


def write_host(language: str, game: Game) -> str:
    """A program that plays the file named by its argument, on its standard streams."""
    return _render(get_kit(game, language), game, {"hosts": True}, name="host")


def first_program(game: Game, language: str = "javascript") -> str:
    """For the editor: the author's part of the kit, which also plays as a file."""
    own_part = re.split(r"(?m)^(?=\S+ (?:Each match loads|---- The rest))", write_host(language, game))[1]
    program = own_part.replace("part of the file", "code").replace(", as last saved,", ",").strip() + "\n"
    if language == "python":
        return f"import random\n\n{program}"
    return re.sub(r"(?m)^function \w+", "function chooseMove", program)


def _render(kit: Kit, game: Game, mode: Message, **texts: str) -> str:
    literal = LITERALS[kit.language]
    briefing, question, move, report = _first_round(game)
    context = {
        "kit": kit,
        "title": game.title,
        "briefing": _shown(briefing),
        "question": _shown(question),
        "report": _shown(report),
        "retraces": question is None,
        "lists_moves": bool((question or {}).get("legal_moves")),
        "has_example": "example_move" in (question or {}),
        "looks_ahead": not game.has_secrets,
        "rules": lambda: _packed(rules_source(game)),
        "adapter": lambda: _packed(adapter_source(game)) if mode.get("hosts") else "",
        "example": {
            "python": ascii(json.loads(json.dumps(move))),
            "json": json.dumps(move),
            "text": literal(json.dumps(move)),
        },
        "moves": ", ".join(map(literal, game.protocol.moves)),
        **{key: literal(text) for key, text in (TEXTS | texts | {"game": game.slug}).items()},
        **mode,
    }
    folders = dict.fromkeys(map(str, (*template_folders(game), *COMMON_FOLDERS)))
    engine = Engine(dirs=list(folders), loaders=[f"{__name__}.Loader"])
    template = engine.select_template([f"{kit.slug}.txt", f"{kit.language}.txt"])
    return template.render(Context(context, autoescape=False, use_l10n=False))


def _first_round(game: Game) -> tuple[Message, Message | None, object, object]:
    """A briefing, a question, a move and a report, as the first seat to move might get them."""
    referee, moves = Referee(game, game.read_settings({}), 2, 0), [None, None]
    rules, first = referee.rules, referee.to_move[0]
    briefings = [rules.briefing(seat, ("ada", "bob")) for seat in range(2)]
    questions = {seat: rules.question(referee.state, seat) for seat in referee.to_move}
    for seat, question in questions.items():
        moves[seat] = game.house_bot("random")(briefings[seat], Random(1)).move(question)
    report = rules.report(referee.resolve(tuple(moves)), first)
    return briefings[first], questions[first], moves[first], report


def _packed(source: str) -> str:
    """A host goes on a command line, which on Windows holds 32,767 characters."""
    return source and base64.b64encode(zlib.compress(source.encode(), 9)).decode()


def _shown(value: object) -> str:
    """For a comment, where a backslash or three quotes could end it in some languages."""
    text = re.sub(r'\\|"(?="")', "", json.dumps(value, ensure_ascii=True))
    return text if len(text) <= LONGEST_EXAMPLE else f"{text[:LONGEST_EXAMPLE]}..."

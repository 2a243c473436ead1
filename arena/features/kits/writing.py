"""Writes a kit's source.

`templates/LANGUAGE.txt` talks to the arena. A protocol's `kits/LANGUAGE.txt` extends it with the function to edit.
"""

import json
import re

from django.template import Context, Engine, Origin
from django.template.loaders import filesystem

from arena.features.kits.catalogue import TEMPLATES, Kit, moves_of, template_folders
from arena.features.kits.literals import LITERALS
from arena.play.connected.addresses import poll_url, socket_url
from games.contract import Game
from games.errors import Refusal

LINE_OF_TAGS = re.compile(r"^((?:\{%[^%\n]*%\})+)\n", re.MULTILINE)


class Loader(filesystem.Loader):
    """Drops the line end after a line of template tags, which would leave a blank line in the kit."""

    def get_contents(self, origin: Origin) -> str:
        return LINE_OF_TAGS.sub(r"\1", super().get_contents(origin))


def write_kit(kit: Kit, game: Game, name: str, arena_url: str = "", token: str = "") -> str:
    """With `arena_url` the bot connects out to that arena. Without, it listens."""
    if kit.websocket and not arena_url:
        raise Refusal(f"The {kit.slug} kit only connects out, so it needs the arena's address and a token.")
    literal = LITERALS[kit.language]
    url = (socket_url if kit.websocket else poll_url)(arena_url.rstrip("/"))
    rules = game.new_rules(game.read_settings({}), 2)
    context = {
        "kit": kit,
        "title": game.title,
        "listens": not arena_url,
        "briefing": json.dumps(rules.briefing(0, ("ada", "bob"))),
        "moves": ", ".join(map(literal, moves_of(game))),
        "game": literal(game.slug),
        "name": literal(name),
        "url": literal(url),
        "token": literal(token),
    }
    engine = Engine(dirs=[*map(str, template_folders(game)), str(TEMPLATES)], loaders=[f"{__name__}.Loader"])
    template = engine.select_template([f"{kit.slug}.txt", f"{kit.language}.txt"])
    return template.render(Context(context, autoescape=False))

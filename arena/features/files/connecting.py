"""`arena connect` for files: tries each, finds or registers its bot, and keeps it playing."""

import re
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from urllib.parse import urlsplit

from arena.base.calls.loop import Loop
from arena.base.names import printable
from arena.features.files.keeping import KeptBot, Mailbox
from arena.features.files.programs import Programs
from arena.features.files.trial import try_out
from arena.features.kits.signing_up import DistantArena
from arena.features.submissions.submission import Submission
from arena.play.connected.addresses import socket_url
from games.contract import Game
from games.errors import Refusal
from games.registry import all_games, get_game

KITS_ARENA, KITS_TOKEN = (
    re.compile(rf'(?im)^[\w ]*\b{name} = (?:URI\()?"([^"]+)"') for name in ("arena", "token")
)
THIS_MACHINE = ("localhost", "127.0.0.1", "::1")


@dataclass(frozen=True)
class Registry:
    """An arena, and how to get a bot's token there."""

    arena: DistantArena
    token: str

    def tokens(self, game: Game, submission: Submission) -> Iterator[str]:
        """Those to try in turn: the one given, or else a whole kit's own, a remembered one and a new one."""
        if self.token:
            yield self.token
            return
        source, here = submission.source(), urlsplit(self.arena.url)
        arena, token = KITS_ARENA.search(source), KITS_TOKEN.search(source)
        if arena and token and (here.hostname in THIS_MACHINE or here.netloc == urlsplit(arena[1]).netloc):
            yield token[1]
        yield self.arena.remembered_token(game.slug, submission.name)
        self.arena.forget_token(game.slug, submission.name)
        yield self.arena.remembered_token(game.slug, submission.name)

    def game_of(self, submissions: Sequence[Submission]) -> Game:
        """The one that a kit's first line names, or else that of the arena's event."""
        headings = {submission.source().partition(". Run it")[0].lstrip("#/ ") for submission in submissions}
        named = [game for game in all_games().values() if f"A bot for {game.title}" in headings]
        return named[0] if len(named) == 1 else get_game(self.arena.game())


def keep_connected(
    registry: Registry,
    game_name: str | None,
    submissions: Sequence[Submission],
    run_with: str,
    lines_shown: int,
) -> None:
    """Returns when no bot is left. One that cannot play, or is sent away, is reported and stops no other."""
    game = get_game(game_name) if game_name else registry.game_of(submissions)
    with closing(Loop()) as loop, closing(Programs(loop, game, run_with, lines_shown)) as programs:
        mailbox, url = Mailbox(loop), socket_url(registry.arena.url)
        tokens: dict[KeptBot, Iterator[str]] = {}

        def connect(bot: KeptBot) -> None:
            try:
                bot.connect(url, next(tokens[bot]), mailbox)
            except (Refusal, StopIteration) as why:
                _say(bot.program.submission.name, f"It is left out. {str(why) or 'Its token does not work.'}")
                del tokens[bot]

        for trial in try_out(programs, submissions, game.read_settings({}), 0):
            if trial.problem:
                _say(trial.submission.name, f"It is left out. {trial.problem}")
            else:
                trial.program.may_change = True
                bot = KeptBot(trial.program, len(submissions), partial(_say, trial.submission.name))
                tokens[bot] = registry.tokens(game, trial.submission)
                connect(bot)
        while tokens:
            loop.turn(1)
            for bot in [bot for bot in tokens if bot.dismissed_for]:
                if bot.dismissed_for == "token" and not bot.was_welcomed:
                    connect(bot)
                else:
                    del tokens[bot]


def _say(name: str, words: str) -> None:
    print(f"[{name}] {printable(words)}", flush=True)

"""`arena connect` for files: tries each, finds or registers its bot, and takes up each change."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

from arena.base.names import tell_apart
from arena.features.files.trial import Trial
from arena.features.hosting.keeper import Keeper, say
from arena.features.hosting.keeping import KeptBot
from arena.features.kits.signing_up import DistantArena
from arena.features.submissions.players import place_of, read_submissions
from arena.features.submissions.submission import Submission
from arena.features.submissions.unpacking import files_by_name, fingerprint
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
        yield from self.own_tokens(game.slug, submission.name)

    def own_tokens(self, game: str, name: str) -> Iterator[str]:
        yield self.arena.remembered_token(game, name)
        self.arena.forget_token(game, name)
        yield self.arena.remembered_token(game, name)

    def game_of(self, submissions: Sequence[Submission]) -> Game:
        """The one that a kit's first line names, or else that of the arena's event."""
        headings = {submission.source().partition(". Run it")[0].lstrip("#/ ") for submission in submissions}
        named = [game for game in all_games().values() if f"A bot for {game.title}" in headings]
        return named[0] if len(named) == 1 else get_game(self.arena.game())


class Connector:
    def __init__(
        self, keeper: Keeper, registry: Registry, game: Game, typed: Sequence[str], name: str | None
    ) -> None:
        """`name` is for a single bot."""
        self._name = name
        self._keeper, self._registry, self._game, self._typed = keeper, registry, game, typed
        self._names: dict[object, str] = {}
        """A bot keeps its name, and so its token, when another of that name turns up."""
        self._newest: dict[str, tuple[str, Submission]] = {}
        """By name, each with its fingerprint."""
        self._bots: dict[str, KeptBot] = {}
        self._tokens: dict[str, Iterator[str]] = {}
        self._seen = self._read = self._saves()

    def run(self) -> None:
        """Returns when no bot is left. One that cannot play, or is sent away, is reported and stops no other."""
        self._take_up(self._submissions())
        self._keeper.keep_looking(self._look)
        while self._bots or self._keeper.trials:
            self._keeper.turn()
            for name in [name for name, bot in self._bots.items() if bot.dismissed]:
                bot = self._bots.pop(name)
                if bot.dismissed and bot.dismissed.refuses_the_token:
                    self._connect(name, bot)

    def _submissions(self) -> list[tuple[str, Submission]]:
        found = [it for player in self._typed for it in read_submissions(player) or ()]
        if self._name or self._registry.token:
            found = [replace(found[0], name=self._name or found[0].name)]
        return [(fingerprint(it), it) for it in found]

    def _saves(self) -> dict[Path, tuple[int, int]]:
        places = filter(None, map(place_of, self._typed))
        files = {file: file.stat() for place in places for file in files_by_name(place).values()}
        return {file: (its.st_mtime_ns, its.st_size) for file, its in files.items()}

    def _look(self) -> None:
        # A file may be half written, or gone for a moment. So a change counts once two looks have agreed.
        with suppress(OSError, Refusal):
            before, self._seen = self._seen, self._saves()
            if before == self._seen != self._read:
                self._read = self._seen
                self._keeper.post(partial(self._take_up, self._submissions()))

    def _take_up(self, found: Sequence[tuple[str, Submission]]) -> None:
        earlier, self._newest = self._newest, {}
        for code, submission in found:
            name = self._name_of(submission)
            if name in earlier and earlier[name][0] == code:
                self._newest[name] = earlier[name]
                continue
            self._newest[name] = code, replace(submission, name=name)
            for note in submission.notes:
                say(name, note)
            self._keeper.try_out(self._game, self._newest[name][1], 0, partial(self._on_tried, name, code))
        for name in self._bots.keys() - self._newest.keys():
            say(name, "Its files are gone, so it leaves.")
            self._bots.pop(name).close()

    def _name_of(self, submission: Submission) -> str:
        key: object = submission.name, submission.authors
        while self._names.get(key) in self._newest:
            key = key, "another"
        if key not in self._names:
            self._names[key] = tell_apart([*self._names.values(), submission.name])[-1]
        return self._names[key]

    def _on_tried(self, name: str, code: str, trial: Trial) -> None:
        if name not in self._newest or self._newest[name][0] != code:
            return
        if trial.problem:
            say(name, f"{'The change' if name in self._bots else 'It'} is left out. {trial.problem}")
            return
        trial.program.may_change = True
        if name in self._bots:
            say(name, "Its changed code plays from the next match.")
            self._bots[name].play(trial.program)
        else:
            self._tokens[name] = self._registry.tokens(self._game, trial.submission)
            self._connect(name, KeptBot(self._keeper, trial.program, len(self._newest)))

    def _connect(self, name: str, bot: KeptBot) -> None:
        try:
            bot.connect(self._registry.arena.url, next(self._tokens[name]))
            self._bots[name] = bot
        except (Refusal, StopIteration) as why:
            say(name, f"It is left out. {str(why) or 'Its token does not work.'}")

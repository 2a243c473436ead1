"""`arena connect` for files: tries each, connects it as a bot, and takes up each change."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from arena.base.names import tell_apart
from arena.features.files.trial import Trial
from arena.features.hosting.hosted_bot import HostedBot
from arena.features.hosting.loop import HostingLoop, say
from arena.features.hosting.registering import tokens_for
from arena.features.kits.signing_up import DistantArena
from arena.features.submissions.players import read_submissions
from arena.features.submissions.submission import Submission
from arena.features.submissions.unpacking import fingerprint
from arena.features.submissions.watching import changes
from games.contract import Game
from games.errors import Refusal


class Connector:
    def __init__(self, loop: HostingLoop, arena: DistantArena, game: Game, token: str, name: str) -> None:
        """`token` and `name` are for a single bot, and may be empty."""
        self._loop, self._arena, self._game, self._token, self._name = loop, arena, game, token, name
        self._names: dict[object, str] = {}
        """A bot keeps its name, and so its token, when another of that name turns up."""
        self._newest: dict[str, str] = {}
        """By name, the fingerprint of its code."""
        self._bots: dict[str, HostedBot] = {}

    def run(self, players: Sequence[str]) -> None:
        """Returns when no bot is left. One that cannot play, or is sent away, is reported and stops no other."""
        readings = self._readings(players)
        self._take_up(next(readings))
        self._loop.follow(readings, self._take_up)
        trials, bots = self._loop.trials, self._bots.values()
        self._loop.run_until(lambda: not trials and all(bot.client.is_closed for bot in bots))

    def _readings(self, players: Sequence[str]) -> Iterator[list[tuple[str, Submission]]]:
        for _ in changes(players, seconds=1):
            # A file may be half written, or gone for a moment.
            with suppress(OSError, Refusal):
                found = [it for player in players for it in read_submissions(player) or ()]
                if self._name or self._token:
                    found = [replace(found[0], name=self._name or found[0].name)]
                yield [(fingerprint(it), it) for it in found]

    def _take_up(self, found: Sequence[tuple[str, Submission]]) -> None:
        earlier, self._newest = self._newest, {}
        for code, submission in found:
            name = self._name_of(submission)
            self._newest[name] = code
            if earlier.get(name) != code:
                for note in submission.notes:
                    say(name, note)
                named = replace(submission, name=name)
                self._loop.try_out(self._game, named, 0, partial(self._on_tried, code))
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

    def _on_tried(self, code: str, trial: Trial) -> None:
        name, program, bot = trial.name, trial.program, self._bots.get(trial.name)
        if self._newest.get(name) != code:
            return
        program.may_change = True
        if trial.problem:
            say(name, f"{'The change' if bot else 'It'} is left out. {trial.problem}")
        elif bot and not bot.client.is_closed:
            say(name, "Its changed code plays from the next match.")
            bot.play(program)
        else:
            source = program.submission.source()
            tokens = [self._token] if self._token else tokens_for(self._arena, self._game, name, source)
            self._bots[name] = HostedBot(self._loop, program, self._arena.url, tokens, len(self._newest))

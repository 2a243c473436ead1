"""`arena host`: checks each new hand-in, and plays for each bot the one that the arena names."""

import time
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import PureWindowsPath

from arena.features.files.trial import MOVES_OF_A_CHECK, Trial
from arena.features.hosting.hosted_bot import HostedBot
from arena.features.hosting.loop import HostingLoop, say
from arena.features.kits.signing_up import DistantArena
from arena.features.submissions.submission import Submission, TemporaryFolder
from arena.features.submissions.unpacking import unpacked
from games.contract import Message
from games.errors import Refusal
from games.registry import all_games

SECONDS_BETWEEN_POLLS = 1
HAND_IN = "/api/bots/{}/hand-ins/{}"
LONGEST_MESSAGE = 2_000

Rows = dict[int, Message]
"""The arena's list of hand-ins, by the id of their bot."""
Version = tuple[int, int]
"""A bot's id, and the number of one of its versions."""


class Host:
    def __init__(self, loop: HostingLoop, arena: DistantArena) -> None:
        self._loop, self._arena = loop, arena
        self._rows: Rows = {}
        self._tried: dict[Version, Trial] = {}
        self._unreported: dict[Version, Message] = {}
        self._bots: dict[int, HostedBot] = {}
        loop.follow(self._poll(), lambda news: self._update(*news))

    def _poll(self) -> Iterator[tuple[Rows, dict[Version, Submission]]]:
        """Gives the rows and the code that is new in them. It has a thread of its own, and does all HTTP."""
        known: dict[Version, Message] = {}
        said = ""
        while True:
            try:
                listed = self._arena.ask("list its hand-ins", "/api/hand-ins", list)
                rows = {row["bot"]["id"]: row for row in listed if row["bot"]["game"] in all_games()}
                wanted = _versions_in(rows)
                for version in wanted.keys() & set(self._unreported):
                    route = f"{HAND_IN.format(*version)}/check"
                    self._arena.ask("take a check", route, dict, self._unreported[version])
                    del self._unreported[version]
                yield rows, {it: self._fetch(it, wanted[it]["filename"]) for it in wanted if it not in known}
                known, status = wanted, f"Playing the hand-ins of {self._arena.url}. Ctrl-C stops."
            except Refusal as refusal:
                if not said:
                    raise
                status = f"{refusal} Trying again."
            if status != said:
                say("host", said := status)
            time.sleep(SECONDS_BETWEEN_POLLS)

    def _fetch(self, version: Version, filename: str) -> Submission:
        download = TemporaryFolder()
        file = download.path / "file"
        self._arena.ask("give a hand-in", HAND_IN.format(*version), file.write_bytes)
        return unpacked("", {PureWindowsPath(filename.replace(":", "_")).name: file})

    def _update(self, rows: Rows, code: dict[Version, Submission]) -> None:
        self._rows, wanted = rows, _versions_in(rows)
        self._tried = {version: trial for version, trial in self._tried.items() if version in wanted}
        for version, submission in code.items():
            bot, then = rows[version[0]]["bot"], partial(self._on_tried, version, wanted[version]["passed"])
            submission = replace(submission, name=bot["name"], is_own=False)
            self._loop.try_out(all_games()[bot["game"]], submission, MOVES_OF_A_CHECK, then)
        for bot_id in {*rows, *self._bots}:
            self._seat(bot_id)

    def _on_tried(self, version: Version, passed_before: bool | None, trial: Trial) -> None:
        self._tried[version], fault = trial, trial.first_fault
        verdict = trial.problem or (f"It plays, but it had a fault. {fault}" if fault else "It plays.")
        say(trial.name, f"Version {version[1]}: {verdict}")
        # A hand-in that has passed stays so, or a restart of this command could change a tournament's versions.
        if not passed_before:
            message = " ".join([verdict, *trial.program.submission.notes])[:LONGEST_MESSAGE]
            self._unreported[version] = {"passed": not trial.problem, "message": message}
        self._seat(version[0])

    def _seat(self, bot_id: int) -> None:
        row, bot = self._rows.get(bot_id), self._bots.get(bot_id)
        if not row or not row["plays"] or row["bot"]["kind"] != "socket" or (bot and bot.client.is_closed):
            if bot:
                self._bots.pop(bot_id).close()
            return
        trial = self._tried.get((bot_id, row["plays"]["version"]))
        if not trial or trial.problem:
            return
        if bot:
            bot.play(trial.program)
        elif row["ticket"] and not row["bot"]["online"]:
            # Its owner's kit or editor comes first: it replaces this connection, which returns once that is gone.
            url, tokens = self._arena.url, [row["ticket"]]
            self._bots[bot_id] = HostedBot(self._loop, trial.program, url, tokens, len(self._rows))


def _versions_in(rows: Rows) -> dict[Version, Message]:
    """Each bot's newest, which is checked, and the one to play, which a tournament may hold at an older one."""
    return {(bot_id, it["version"]): it for bot_id, row in rows.items() for it in (row, row["plays"]) if it}

"""`arena host`: checks each new hand-in, and plays for each bot the one that the arena names."""

import queue
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import PurePosixPath

import requests

from arena.features.files.trial import Trial
from arena.features.hosting.client import certificates
from arena.features.hosting.keeper import Keeper, say
from arena.features.hosting.keeping import KeptBot
from arena.features.submissions.submission import Submission, TemporaryFolder
from arena.features.submissions.unpacking import unpacked
from games.contract import Message
from games.errors import Refusal
from games.registry import all_games

MOVES_OF_A_CHECK = 5
SECONDS_TO_WAIT = 10
LONGEST_MESSAGE = 2_000

Version = tuple[int, int]
"""A bot's id, and the number of one of its versions."""


class Site:
    """The arena's routes for hand-ins. All but `report` are for one thread."""

    def __init__(self, url: str, token: str) -> None:
        self.url = url
        self._session = requests.Session()
        self._session.trust_env, self._session.verify = False, certificates()
        self._session.headers["Authorization"] = f"Bearer {token}"
        self._reports: queue.SimpleQueue[tuple[Version, Message]] = queue.SimpleQueue()
        self._fetched: set[Version] = set()
        self._has_answered = self._is_away = False

    def report(self, version: Version, passed: bool, message: str) -> None:
        self._reports.put((version, {"passed": passed, "message": message[:LONGEST_MESSAGE]}))

    def look(self, tell: Callable[[list[Message], dict[Version, Submission]], object]) -> None:
        """`tell` gets the bots' rows, and the code that it has not had yet."""
        try:
            self._send_reports()
            rows = self._ask("/api/hand-ins").json()
            wanted = {version: (row, it) for row in rows for version, it in versions_in(row).items()}
            code = {it: self._fetch(it, *wanted[it]) for it in wanted if it not in self._fetched}
        except requests.RequestException:
            if not self._has_answered:
                raise Refusal(f"No arena answers at {self.url}. Its address is on its front page.") from None
            if not self._is_away:
                say("host", "No arena. Trying again.")
            self._is_away = True
            return
        if self._is_away or not self._has_answered:
            say("host", f"Playing the hand-ins of {self.url}: {len(rows)} so far. Ctrl-C stops.")
        self._fetched, self._has_answered, self._is_away = set(wanted), True, False
        tell(rows, code)

    def _send_reports(self) -> None:
        for _ in range(self._reports.qsize()):
            (bot, number), body = report = self._reports.get()
            try:
                self._ask(f"/api/bots/{bot}/hand-ins/{number}/check", body)
            except requests.RequestException as error:
                if error.response is None or error.response.status_code >= 500:
                    self._reports.put(report)
                    raise

    def _fetch(self, version: Version, row: Message, hand_in: Message) -> Submission:
        download = TemporaryFolder()
        (file := download.path / "file").write_bytes(
            self._ask("/api/bots/{}/hand-ins/{}".format(*version)).content
        )
        name = PurePosixPath(hand_in["filename"].replace("\\", "/").replace(":", "_")).name
        return replace(unpacked(row["bot"]["name"], {name: file}), is_own=False)

    def _ask(self, path: str, body: Message | None = None) -> requests.Response:
        method = "POST" if body else "GET"
        response = self._session.request(method, self.url + path, json=body, timeout=SECONDS_TO_WAIT)
        if response.status_code in (401, 403):
            raise Refusal(
                "The arena does not take that --organiser-token. `arena token` on its machine gives one."
            )
        response.raise_for_status()
        return response


def versions_in(row: Message) -> dict[Version, Message]:
    """The newest, which is checked, and the one to play, which a tournament may hold at an older one."""
    known = row["bot"]["game"] in all_games()
    return {(row["bot"]["id"], it["version"]): it for it in (row, row["plays"]) if it and known}


class Host:
    def __init__(self, keeper: Keeper, site: Site) -> None:
        self._keeper, self._site = keeper, site
        self._rows: dict[int, Message] = {}
        self._tried: dict[Version, Trial] = {}
        self._bots: dict[int, KeptBot] = {}
        keeper.keep_looking(partial(site.look, lambda *news: keeper.post(partial(self._update, *news))))

    def _update(self, rows: list[Message], code: dict[Version, Submission]) -> None:
        self._rows = {row["bot"]["id"]: row for row in rows}
        wanted = {version: it for row in rows for version, it in versions_in(row).items()}
        self._tried = {version: trial for version, trial in self._tried.items() if version in wanted}
        for version, submission in code.items():
            game = all_games()[self._rows[version[0]]["bot"]["game"]]
            then = partial(self._on_tried, version, wanted[version]["passed"])
            self._keeper.try_out(game, submission, MOVES_OF_A_CHECK, then)
        for bot_id in {*self._rows, *self._bots}:
            self._seat(bot_id)

    def _on_tried(self, version: Version, passed_before: bool | None, trial: Trial) -> None:
        self._tried[version] = trial
        fault = trial.record()["problem"]
        verdict = trial.problem or (f"It plays, but it had a fault. {fault}" if fault else "It plays.")
        say(trial.submission.name, f"Version {version[1]}: {verdict}")
        # A hand-in that has passed stays so, or a restart of this command could change a tournament's versions.
        if not passed_before:
            self._site.report(version, not trial.problem, " ".join([verdict, *trial.submission.notes]))
        self._seat(version[0])

    def _seat(self, bot_id: int) -> None:
        row, bot = self._rows.get(bot_id), self._bots.get(bot_id)
        if not row or not row["plays"] or row["bot"]["kind"] != "socket" or (bot and bot.dismissed):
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
            self._bots[bot_id] = KeptBot(self._keeper, trial.program, len(self._rows))
            self._bots[bot_id].connect(self._site.url, row["ticket"])

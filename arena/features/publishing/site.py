"""Writes an event as a static site: one flat folder, so that every link is a file's name."""

import re
from collections.abc import Callable
from hashlib import sha256
from pathlib import Path, PurePosixPath
from urllib.parse import urlencode

from django.http import QueryDict
from django.template.loader import render_to_string
from django.urls import resolve, reverse

from arena.base.errors import Conflict
from arena.core.events.models import Event
from arena.core.matches.models import ENDED, Match
from arena.core.tournaments.models import Entrant, Tournament
from arena.features.publishing.pages import detach, guest_request, replay_page
from arena.features.watching.tournaments.diagrams import TournamentView
from games.errors import Refusal

WRITTEN = ".arena-files"
"""Lists what was written, so that publishing again removes what is no longer public, and nothing else."""
MATCHES_AT_ONCE = 200


class Site:
    def __init__(self, event: Event | None, folder: Path) -> None:
        self.event, self.folder = event, folder
        started = Tournament.objects.filter(event=event, started_at__isnull=False)
        self.views = [TournamentView(tournament) for tournament in started.order_by("-pk")]
        if not self.views:
            raise Conflict(f"{event or 'The arena, outside events,'} has no tournament to publish yet.")
        ended = Match.objects.filter(fixture__tournament__in=started, status__in=ENDED)
        self.matches = ended.order_by("-pk").prefetch_related("seats")
        self.seating = list(ended.values_list("pk", "fixture__tournament", "seats__bot"))
        self.written: set[str] = set()
        self._replays = {reverse("match", args=[pk]) for pk, *_ in self.seating}
        self._games = sorted({view.tournament.game for view in self.views})
        self._entrants = {
            (str(each.tournament_id), str(each.number)): str(each.bot_id)
            for each in Entrant.objects.filter(tournament__in=started)
        }
        self._names: dict[str, str] = {}
        """By URL, the file of each page and download that something links to."""
        self._unwritten: list[str] = []

    def write(self, progress: Callable[[int, int], None]) -> None:
        earlier = self._earlier_files()
        scope = urlencode({"event": self.event.pk if self.event else 0, "game": self._games[0]})
        menu = [
            ("Results", "/"),
            ("Matches", reverse("matches")),
            ("Ratings", f"{reverse('ratings')}?{scope}"),
        ]

        def write_page(name: str, url: str, page: str) -> None:
            self._write(name, detach(page, url, menu, self._place, self._link_to).encode())

        try:
            for name in ("index.html", "matches.html"):
                page = render_to_string(f"features/publishing/{name}", {"site": self}, guest_request("/"))
                write_page(name, "/", page)
            while self._unwritten:
                url = self._unwritten.pop()
                request, route = guest_request(url), resolve(url.partition("?")[0])
                content = route.func(request, *route.args, **route.kwargs).content
                if self._names[url].endswith(".html"):
                    write_page(self._names[url], url, content.decode())
                else:
                    self._write(self._names[url], content)
            for done, match in enumerate(self.matches.iterator(MATCHES_AT_ONCE), 1):
                if (url := match.get_absolute_url()) in self._replays:
                    write_page(_file_name(url), url, replay_page(match))
                progress(done, len(self._replays))
            for name in earlier - self.written:
                (self.folder / name).unlink(missing_ok=True)
            earlier = set()
        finally:
            (self.folder / WRITTEN).write_text("\n".join(sorted(earlier | self.written)), encoding="utf-8")

    def _earlier_files(self) -> set[str]:
        self.folder.mkdir(parents=True, exist_ok=True)
        present = {path.name for path in self.folder.iterdir()}
        if WRITTEN in present:
            return present.intersection((self.folder / WRITTEN).read_text(encoding="utf-8").splitlines())
        if pages := sorted(name for name in present if name.endswith((".html", ".csv", ".json"))):
            raise Refusal(
                f"{self.folder} holds {pages[0]}, which Arena did not publish. Name another folder."
            )
        return set()

    def _write(self, name: str, content: bytes) -> None:
        self.written.add(name)
        (self.folder / name).write_bytes(content)

    def _place(self, url: str, content: bytes) -> str:
        """Named by its content, so that no browser mixes an earlier edition's files with this one's."""
        path = PurePosixPath(url)
        name = f"{path.stem}-{sha256(content).hexdigest()[:8]}{path.suffix}"
        if name not in self.written:
            self._write(name, content)
        return name

    def _link_to(self, link: str) -> str | None:
        url, mark, fragment = link.partition("#")
        path, _, typed = url.partition("?")
        query = QueryDict(typed)
        if path == "/" or path in self._replays:
            return _file_name(path) + mark + fragment
        found = re.fullmatch(r"(?:/results)?/tournaments/(\d+)(/(?:standings|matches)\.\w+)?", path)
        tournament = (
            found[1] if found and int(found[1]) in [view.tournament.pk for view in self.views] else ""
        )
        is_rating = path in (reverse("ratings"), "/results/ratings.csv") and query.get("game") in self._games
        if is_rating or (tournament and not query):
            if url not in self._names:
                self._names[url] = _file_name(f"{path} {sorted(query.items())}" if query else path)
                self._unwritten.append(url)
            return self._names[url] + mark + fragment
        # Every list of matches leads to the one that holds them all, which picks its rows by the fragment.
        if tournament:
            bots = [self._entrants[tournament, seed] for seed in query.getlist("seed")]
        elif path in (reverse("matches"), reverse("head-to-head")):
            bots = [query[key].partition(".")[0] for key in ("bot", "against") if key in query]
        elif found := re.fullmatch(r"/bots/(\d+)", path):
            bots = [found[1]]
        else:
            return None
        return f"matches.html#{urlencode({'tournament': [tournament] * bool(tournament), 'bot': bots}, doseq=True)}"


def _file_name(url: str) -> str:
    words = re.findall(r"[a-z0-9]+", url) or ["index"]
    extension = next((word for word in words if word in ("csv", "json")), "html")
    return f"{'-'.join(word for word in words if word != extension)}.{extension}"

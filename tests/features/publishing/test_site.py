import base64
import gzip
import re
from html import unescape

import pytest

from arena.core.events.models import Room
from arena.core.matches.models import Match, Recording, Seat
from arena.core.matches.transcripts import load_transcript, pack
from arena.features.publishing.pages import replay_html
from arena.features.publishing.site import Site
from games.errors import Refusal
from games.transcript import Printed

PLAYERS = ["ada=house:rock", "bob=house:random", "cy=house:champion"]


@pytest.fixture
def post(organiser):
    def post(path, **body):
        response = organiser.post(path, body, "application/json")
        assert response.status_code == 200, response.text
        return response.json()

    return post


@pytest.fixture
def tournament(post, play):
    post("/api/events", name="Friday", game="rps", settings={"throws": 5})

    def tournament(players=PLAYERS, **more):
        made = post("/api/tournaments", game="rps", players=players, settings={"throws": 5}, **more)
        play()
        return made

    return tournament


def publish(folder):
    Site(Room.get().event, folder).write(lambda done, total: None)
    return {path.name: path.read_text(encoding="utf-8") for path in folder.iterdir()}


def unpacked(page):
    """The page with its frames and other packed data, in which a secret could not be seen."""
    parts = re.findall(r'"(H4sI[\w+/=]+)"', page)
    return page + "".join(gzip.decompress(base64.b64decode(part)).decode() for part in parts)


def test_every_link_stays_in_the_folder_and_every_match_has_its_replay(tournament, tmp_path):
    tournament()
    tournament(format="double-elimination")
    files = publish(tmp_path)
    pages = "".join(text for name, text in files.items() if name.endswith(".html"))
    targets = {unescape(url).partition("#")[0] for url in re.findall(r'(?:href|src)="([^"]*)"', pages)}
    assert targets - {""} == set(files) - {".arena-files"}
    assert {f"matches-{match.pk}.html" for match in Match.objects.all()} < targets
    assert not re.search(r"<form|data-live|csrf", pages)


def test_it_holds_nothing_that_is_frozen_printed_or_behind_the_door(tournament, post, tmp_path):
    tournament()
    first = Match.objects.earliest("pk")
    transcript = load_transcript(first.pk)
    transcript.printed.append(Printed(1, 0, "my secret plan"))
    Recording.objects.filter(match=first).update(data=pack(transcript))
    Seat.objects.filter(match=first).update(kind="socket")
    assert "my secret plan" in unpacked(replay_html(first, [0]))
    assert "my secret plan" not in unpacked(replay_html(first, [1]))
    public = {f"matches-{match.pk}.html" for match in Match.objects.all()}
    Room.objects.update(door_code="OPEN-SESAME")
    post(f"/api/events/{Room.get().event_id}/freeze")
    tournament()

    files = publish(tmp_path)
    assert Match.unfiltered.count() > len(public)
    assert {name for name in files if re.fullmatch(r"matches-\d+\.html", name)} == public
    assert not re.search("my secret plan|OPEN-SESAME", "".join(map(unpacked, files.values())))


def test_publishing_again_removes_only_its_own_files_that_are_no_longer_public(tournament, tmp_path):
    tournament()
    (tmp_path / "CNAME").write_text("example.org")
    gone = Match.objects.earliest("pk").pk
    assert f"matches-{gone}.html" in publish(tmp_path)
    Match.objects.filter(pk=gone).update(sealed=True)
    files = publish(tmp_path)
    assert (f"matches-{gone}.html" in files, files["CNAME"]) == (False, "example.org")


def test_somebody_elses_site_is_not_written_over(tournament, tmp_path):
    tournament()
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(Refusal, match="which Arena did not publish"):
        publish(tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_many_tournaments_meet_no_rate_limit(tournament, tmp_path):
    for _ in range(9):
        tournament(PLAYERS[:2])
    assert sum(name.startswith("results-tournaments") for name in publish(tmp_path)) == 36

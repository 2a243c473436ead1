import pytest

from arena.base.actors import OPERATOR
from arena.core.accounts.tokens import issue_owner_token
from arena.core.matches.models import Recording
from arena.core.matches.operations import start_match
from arena.core.matches.transcripts import load_transcript, pack
from games.transcript import Printed
from tests.support.bots import SocketBot, plays
from tests.support.roster import enlist


@pytest.fixture
def played(play):
    """A match of four in a row in which ada sits second, with each owner's headers and the questions that ada got."""
    asked = []

    def first_column(question):
        return question["legal_moves"][0]

    def ada_plays(question):
        asked.append(question)
        return question["legal_moves"][-1]

    with SocketBot(plays("four", first_column)) as one, SocketBot(plays("four", ada_plays)) as two:
        bob, ada = enlist("bob", one.url, "four"), enlist("ada", two.url, "four")
        match = start_match(OPERATOR, "four", [bob.player, ada.player], {})
        play()
    headers = {bot.name: {"Authorization": f"Bearer {issue_owner_token(bot)}"} for bot in (ada, bob)}
    return match, headers, asked


def test_from_any_round_the_owner_gets_the_very_question_of_its_last_turn(client, played):
    match, headers, asked = played
    path = f"/api/matches/{match.pk}/seats/1/turns"
    turns = [client.get(f"{path}/{number}", headers=headers["ada"]).json() for number in (0, 2, 3, 4, 6, 99)]
    assert [turn["round"] for turn in turns] == [2, 2, 2, 4, 6, 6]
    assert [turns[index]["question"] for index in (1, 3, 4)] == asked
    assert {turn["move"] for turn in turns} == {6}
    assert (
        client.get(f"{path}/2", headers=headers["bob"]).status_code
        == client.get(f"{path}/2").status_code
        == 403
    )


def test_what_a_bot_printed_reaches_its_owner_and_nobody_else(client, played):
    match, headers, _ = played
    transcript = load_transcript(match.pk)
    transcript.printed += [Printed(1, 0, "bob's plan"), Printed(2, 1, "a secret")]
    Recording.objects.filter(match=match).update(data=pack(transcript))
    path = f"/api/matches/{match.pk}"
    assert client.get(f"{path}/printed", headers=headers["ada"]).json() == [
        {"round": 2, "seat": 1, "text": "a secret"}
    ]
    assert client.get(f"{path}/printed").json() == []
    for part in ("?rounds=true", "/printed", "/replay", "/replay/0", "/faults"):
        assert "a secret" not in client.get(path + part, headers=headers["bob"]).text
    assert 'id="own-bot"' in client.get(match.get_absolute_url(), headers=headers["ada"]).text
    assert 'id="own-bot"' not in client.get(match.get_absolute_url()).text
    assert 'id="own-bot"' not in client.get(f"/matches/{match.pk}/replay.html", headers=headers["ada"]).text

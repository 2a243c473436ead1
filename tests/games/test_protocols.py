import json
from urllib.parse import parse_qs

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from games.contract import Call
from games.errors import BadMove, Refusal
from games.registry import all_games, get_game
from tests.games.scripts import match, seeded

ATTRITION = get_game("attrition").protocol
DYNAMITE = get_game("dynamite").protocol
FORM = "application/x-www-form-urlencoded"
BRIEFING = {"opponentName": "A & é", "pointsToWin": 1000, "maxRounds": 2000, "dynamiteCount": 100}


@pytest.mark.parametrize(("dialect", "armies"), [("json", [97, 98]), ("classic", [97, 0, 0, 99, 98])])
def test_an_attrition_question_in_each_dialect(dialect, armies):
    referee = match("attrition", (3, 100, 100, 1, 2))
    call = ATTRITION.ask(referee.rules.question(referee.state, 3), dialect)
    assert (call.method, call.path, call.content_type) == ("POST", "/move", "application/json")
    assert json.loads(call.body) == {"armies": armies, "soldiers": 99}


def test_attrition_has_no_start_and_no_report():
    assert (ATTRITION.start({}, "json"), ATTRITION.tell(None, "json")) == (None, None)


@pytest.mark.parametrize(
    ("reply", "wager"),
    [
        (b'{"status": "success", "soldiers": 10}', 10),
        (b"{status: 'success', soldiers: 10}", 10),
        (b"{soldiers: 10,} // done", 10),
        (b'\xef\xbb\xbf {"soldiers": 10}\r\n', 10),
        (b'{"soldiers": "10"}', 10),
        (b'{"soldiers": 10.0}', 10),
        (b'{"soldiers": 2.5}', 2),
        (b'{"soldiers": 0}', 1),
        (b'{"soldiers": -3}', 1),
        (b'{"soldiers": 1e300}', 100),
        (b'{"soldiers": ' + b"9" * 400 + b"}", 100),
    ],
    ids=lambda value: str(value)[:40],
)
def test_wagers_as_bots_send_them(reply, wager):
    assert match("attrition", (ATTRITION.read_move(reply), 50)).state.moves[0] == wager


@pytest.mark.parametrize(
    "reply",
    [
        *(b'{"soldiers": %s}' % value for value in (b"true", b"null", b"NaN", b'"nan"', b'"ten"', b"[1]")),
        b'{"status": "success"}',
        b"10",
        b"",
        b"<html>",
        b"\xff\xfe",
        b"[" * 50_000,
        b'{"soldiers": ' + b"9" * 50_000,
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_reply_with_no_wager_is_a_fault_that_says_what_to_send(reply):
    with pytest.raises(BadMove, match=r'send \{"soldiers": 10'):
        ATTRITION.read_move(reply)


@pytest.mark.parametrize(
    "reply", [b'"ROCK"', b"ROCK", b' "ROCK"\r\n', b"\xef\xbb\xbfROCK\n", b'\xef\xbb\xbf"ROCK"']
)
def test_a_throw_is_read_quoted_or_bare(reply):
    assert DYNAMITE.read_move(reply) == "ROCK"


def test_a_throw_in_the_wrong_case_is_a_fault_that_gives_the_right_one():
    with pytest.raises(BadMove, match="send ROCK"):
        DYNAMITE.read_move(b'"Rock"')


@pytest.mark.parametrize(
    "reply", [b"", b'"', b"LIZARD", b"ROCK PAPER", b'{"move": "ROCK"}', b"null", b"\xff"]
)
def test_any_other_reply_is_a_fault_that_lists_the_moves(reply):
    with pytest.raises(BadMove, match="ROCK, PAPER, SCISSORS, DYNAMITE, WATERBOMB"):
        DYNAMITE.read_move(reply)


def test_a_throw_is_asked_for_with_a_bare_get():
    assert DYNAMITE.ask(None, "json")[:3] == ("GET", "/move", b"")


def test_the_json_dialect():
    start, report = DYNAMITE.start(BRIEFING, "json"), DYNAMITE.tell("PAPER", "json")
    assert (start.method, start.path, json.loads(start.body)) == ("POST", "/start", BRIEFING)
    assert (report.method, report.path, json.loads(report.body)) == (
        "POST",
        "/move",
        {"opponentLastMove": "PAPER"},
    )
    assert start.content_type == report.content_type == "application/json"


@pytest.mark.parametrize("dialect", ["form", "raw"])
def test_the_older_dialects_start_with_a_form(dialect):
    call = DYNAMITE.start(BRIEFING, dialect)
    assert call.content_type == FORM
    assert parse_qs(call.body.decode()) == {key: [str(value)] for key, value in BRIEFING.items()}


def test_the_older_dialects_report_in_their_own_ways():
    assert DYNAMITE.tell("PAPER", "form") == Call("POST", "/move", b"lastOpponentMove=PAPER", FORM)
    assert DYNAMITE.tell("PAPER", "raw").body == b"PAPER"


def test_a_dialect_is_chosen_never_guessed():
    game = get_game("dynamite")
    assert (game.read_dialect(""), game.read_dialect(" Form ")) == ("json", "form")
    with pytest.raises(Refusal, match="json, form, raw"):
        game.read_dialect("classic")


json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.just("soldiers"), inner),
    max_leaves=3,
)


@pytest.mark.parametrize("game", all_games().values(), ids=all_games())
@seeded
@given(value=json_values, noise=st.binary(max_size=30))
@example(value=2**64, noise=b"")
def test_any_reply_is_a_move_that_can_be_played_or_a_named_fault(game, value, noise):
    protocol = game.protocol
    for read, reply in (
        (protocol.check_move, value),
        (protocol.read_move, json.dumps(value).encode()),
        (protocol.read_move, noise),
    ):
        try:
            move = read(reply)
        except BadMove as fault:
            assert "send" in str(fault).lower()
        else:
            faults = match(game.slug, (move, move)).transcript.faults
            assert not faults or game.rules.defines("legal_moves")
            assert all(fault.kind == "illegal-move" and "send" in fault.message for fault in faults)

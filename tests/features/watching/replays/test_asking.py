import re

from playwright.sync_api import expect

from tests.features.joining.editing import open_editor, play, save, write
from tests.support.bots import SocketBot, plays
from tests.support.connected import run_kit

STRATEGY = """
def choose_move(mine, theirs, briefing):
    print("<b>seen</b>", len(theirs), "after", mine[-1:])
    return {!r}
"""


def always(move):
    return lambda source: re.sub(
        r"\ndef choose_move\(.*?\n\n\n", STRATEGY.format(move) + "\n\n", source, count=1, flags=re.S
    )


def test_an_owner_steps_through_what_a_kit_printed_and_asks_its_new_code(server, new_page, tmp_path):
    bot = server.post("/api/bots", {"game": "dynamite", "name": "steps"})
    with run_kit(
        tmp_path, "dynamite", "python", arena=server, token=bot["token"], edit=always("ROCK")
    ) as kit:
        kit.says("Connected as")
        match = server.play("dynamite", bot["player"], "house:rock", max_rounds=6)
    page = new_page()
    page.goto(server.login_link())
    page.goto(f"{server.url}/matches/{match['id']}#round=3")
    expect(page.locator("[data-printed] pre")).to_have_text("<b>seen</b> 2 after ['ROCK']")
    page.get_by_role("link", name="round 4 →").click()
    expect(page.locator("[data-played]")).to_have_text('At round 4 it returned "ROCK".')

    with run_kit(
        tmp_path, "dynamite", "python", arena=server, token=bot["token"], edit=always("PAPER")
    ) as kit:
        kit.says("Connected as")
        page.get_by_role("button", name="Ask today's code").click()
        expect(page.locator("[data-answer] p")).to_have_text('Today it returns "PAPER" instead.')
        expect(page.locator("[data-answer] pre")).to_contain_text("<b>seen</b> 3 after ['ROCK']")
        first = server.post(f"/api/matches/{match['id']}/seats/0/turns/1/ask")
    assert first == {"move": "PAPER", "problem": "", "printed": "<b>seen</b> 0 after []\n"}


def test_a_listening_bot_is_taken_through_the_earlier_rounds_and_its_fault_is_named(server):
    moves = ["ROCK"]
    with SocketBot(plays("dynamite", lambda question: moves[-1])) as bot:
        match = server.play("dynamite", bot.url, "house:rock", max_rounds=6)
        path = f"/api/matches/{match['id']}/seats/0/turns/3/ask"
        moves.append("PAPER")
        before = len(bot.requests)
        assert server.post(path) == {"move": "PAPER", "problem": "", "printed": ""}
        calls = [f"{it.method} {it.path}" for it in bot.requests[before:] if it.path != "/ping"]
        assert calls == ["POST /start", *["GET /move", "POST /move"] * 2, "GET /move"]
        moves.append("LIZARD")
        assert "LIZARD" in server.post(path)["problem"]
        assert server.request("POST", path).status_code in (401, 403)
    assert server.post(path)["move"] is None


def test_the_open_editor_answers_with_the_code_that_was_saved_last(server, new_page):
    open_editor(page := new_page(), server, "rpsls")
    write(page, 'def choose_move(mine, theirs, briefing):\n    return "SPOCK"\n')
    save(page)
    match = play(page, server, "rpsls", best_of=5)
    write(
        page,
        'def choose_move(mine, theirs, briefing):\n    print("round", len(mine) + 1)\n    return "ROCK"\n',
    )
    save(page)
    answer = server.post(f"/api/matches/{match['id']}/seats/0/turns/2/ask")
    assert (answer["move"], answer["printed"].splitlines()[-1]) == ("ROCK", "round 2")

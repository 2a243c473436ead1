"""How the editor runs a program, in each language."""

import collections
import itertools
import json
import math
import random
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from arena.base.layout import shipped_folder
from games.registry import all_games
from tests.features.joining.editing import bot_id, open_editor, open_in_javascript, play, save, write
from tests.support.bots import SocketBot, plays
from tests.support.connected import start_match

MISTAKES = {
    "python": """def choose_move(mine, theirs, briefing):
    if len(theirs) == 1: missing()
    while len(theirs) == 3:
        try: pass
        except: pass
    if len(theirs) == 5: return "rock"
    if len(theirs) != 7: return "PAPER"
""",
    "javascript": """function chooseMove({ theirs }) {
  if (theirs.length === 1) missing();
  while (theirs.length === 3) try { for (;;); } catch {}


  if (theirs.length === 5) return "rock";
  if (theirs.length !== 7) return "PAPER";
}""",
}
LIBRARY = """import itertools, math, random
from collections import Counter, defaultdict, deque, namedtuple
from dataclasses import dataclass

@dataclass
class Tally:
    seen: Counter
    def favourite(self):
        return self.seen.most_common(1)[0][0]

def choose_move(mine, theirs):
    random.seed(1)
    cards = list(range(5))
    random.shuffle(cards)
    pairs = list(itertools.product("ab", repeat=2))
    print(cards, math.comb(5, 2), len(pairs), deque("abc", 2), Tally(Counter("xyy")).favourite(), end="")
    return "PAPER"
"""


@pytest.fixture(scope="module")
def shared_editor(server, browser):
    """Opening an editor takes longer than most tests do. `frames_sent` has the messages that it sends."""
    with browser.new_context(reduced_motion="reduce") as context:
        page, errors = context.new_page(), []
        page.frames_sent = []
        page.on("pageerror", errors.append)
        page.on(
            "websocket", lambda it: it.on("framesent", lambda text: page.frames_sent.extend(text.split("\n")))
        )
        open_editor(page, server, "dynamite")
        yield page
    assert not errors


@pytest.fixture
def running(shared_editor):
    """Gives the page of a Dynamite editor that plays this code."""

    def running(code, language="python"):
        shared_editor.get_by_label("Language").select_option(language)
        write(shared_editor, code)
        save(shared_editor)
        return shared_editor

    return running


def moves_in(record):
    return [played["moves"][0] for played in record["rounds"]]


@pytest.mark.parametrize("game", all_games())
def test_the_starters_play_every_game_without_a_fault(server, new_page, game):
    open_editor(page := new_page(), server, game)
    for language in ("python", "javascript"):
        page.get_by_label("Language").select_option(language)
        expect(page.locator("#reading :is(.language-python, .language-javascript)").first).to_have_class(
            f"language-{language}"
        )
        save(page)
        record = play(page, server, game, **all_games()[game].short_settings | {"deadline": 60})
        assert (record["status"], record["players"][0]["faults"]) == ("finished", 0)


@pytest.mark.parametrize("language", MISTAKES)
def test_each_kind_of_mistake_costs_one_move_and_says_why(server, running, language):
    page = running(MISTAKES[language], language)
    record = play(page, server, "dynamite", "house:rock", points_to_win=5, deadline=3)
    assert moves_in(record) == ["PAPER", "WATERBOMB"] * 4 + ["PAPER"]
    for words in (
        r"line 2: \w+Error: .*missing",
        r"line [345]: It was stopped .* endless loop",
        r"""returned ["']rock["'].*send ROCK""",
        r"returned (None|undefined)\. Is a `return` missing",
    ):
        expect(page.locator("#console")).to_contain_text(re.compile(words))
    expect(page.locator("#mistake")).to_contain_text("Line 2: ")


def test_a_loop_that_cannot_be_interrupted_costs_one_move_too(server, running):
    code = """function chooseMove({ theirs }) {
      if (theirs.length === 1) /(a+)+$/.test(`${"a".repeat(60)}b`);
      return "PAPER";
    }"""
    page = running(code, "javascript")
    record = play(page, server, "dynamite", "house:rock", points_to_win=2, deadline=5)
    assert moves_in(record) == ["PAPER", "WATERBOMB", "PAPER"]
    expect(page.locator("#console")).to_contain_text("endless loop")


def test_stopped_matches_take_their_endless_loops_with_them(server, running):
    code = """def choose_move(mine, theirs, briefing):
    print("asked")
    while briefing["opponentName"] == "rock": pass
    return "PAPER"
"""
    page = running(code)
    bot = f"bot:{bot_id(page)}"
    paths = [start_match(server, "dynamite", bot, "house:rock", deadline=3) for _ in range(8)]
    expect(page.locator("#console")).to_contain_text("asked")
    for path in paths:
        server.post(path.partition("?")[0] + "/stop")
    assert play(page, server, "dynamite", max_rounds=1, deadline=60)["players"][0]["faults"] == 0
    assert page.locator("#console").inner_text().count("asked") < len(paths)


def test_what_it_prints_and_raises_is_sent_with_that_move(server, running):
    code = """print("loaded")
def choose_move(mine):
    if len(mine) == 2: print("\\U0001F600" * 400, "\\n" + "\\U0001F600" * 400, "\\n" + "\\U0001F600" * 400)
    if len(mine) == 3: raise ValueError("no idea")
    return "PAPER"
"""
    page = running(code)
    page.frames_sent.clear()
    play(page, server, "dynamite", "house:rock", max_rounds=4, deadline=60)
    answers = [each for each in map(json.loads, page.frames_sent) if each["type"] in ("move", "fail")]
    first, second, long, raised = (each.get("printed") for each in answers)
    assert (first, second, raised) == ("loaded\n", None, "bot.py, line 4: ValueError: no idea\n")
    assert set(long) == set("\U0001f600 \n") and len(long) <= 2000


def test_a_battlesnake_plays_as_it_is_and_a_missing_function_is_named(server, new_page):
    open_editor(page := new_page(), server, "snake", 'def move(game_state):\n    return {"move": "up"}')
    assert play(page, server, "snake", deadline=60)["players"][0]["faults"] == 0
    write(page, "def chose_move(game_state):\n    pass")
    save(page)
    play(page, server, "snake", deadline=60)
    expect(page.locator("#console")).to_contain_text("no function named choose_move")


def test_making_loops_stoppable_changes_no_javascript(server, running):
    code = r"""function chooseMove() {
      const texts = ["while (x)", 'for (a;b;c) "', `for (;;) ${1 + 1}`]; // while (
      let n = 0; /* for (; */
      do n++; while (n < 2);
      for (let i = Math.min(0, 1), j = 2; i < j; i++) n++;
      for (const each of [1, 2]) n++;
      for (;;) break;
      console.log(texts.join("|"), n, { while: (x) => x }.while(7));
      return "PAPER";
    }"""
    page = running(code, "javascript")
    play(page, server, "dynamite", "house:rock", points_to_win=1)
    expect(page.locator("#console")).to_contain_text('while (x)|for (a;b;c) "|for (;;) 2 6 7')


def test_python_has_its_usual_library_and_names_what_it_lacks(server, running):
    page = running(LIBRARY)
    play(page, server, "dynamite", "house:rock", points_to_win=1, deadline=60)
    expect(page.locator("#console")).to_contain_text(
        re.compile(r"\[[\d, ]{13}\] 10 4 deque\(\['b', 'c'\], maxlen=2\) y")
    )
    write(page, "\nimport numpy")
    save(page)
    play(page, server, "dynamite", "house:rock", points_to_win=1)
    expect(page.locator("#mistake")).to_contain_text(
        re.compile("Line 2: .*numpy.*only Python's standard library")
    )


def test_python_gives_the_same_values_as_on_a_laptop(server, running):
    lines = (Path(__file__).parent / "python_expressions.txt").read_text("utf-8").splitlines()
    code = "".join(f"    print(({line}))\n" for line in lines)
    header = "import collections, itertools, math, random\ndef choose_move():\n"
    page = running(f"{header}{code}    return 'PAPER'")
    play(page, server, "dynamite", "house:rock", points_to_win=1, deadline=60)
    own_random = random.Random()
    own_random.Random = random.Random
    modules = {"collections": collections, "itertools": itertools, "math": math, "random": own_random}
    assert page.locator("#console .plain").all_text_contents() == [str(eval(line, modules)) for line in lines]


def test_no_class_of_a_finished_match_keeps_its_variables_alive(server, running):
    code = """class Table: pass
def choose_move():
    print(sum(each.__name__ == "Table" for each in object.__subclasses__()))
    return "PAPER"
"""
    page = running(code)
    for _ in range(3):
        play(page, server, "dynamite", max_rounds=1, deadline=60)
    expect(page.locator("#console .plain")).to_have_text(["1"] * 3)


def test_python_looks_ahead_with_the_games_rules(server, new_page):
    code = """def choose_move(turn, position):
    for move in position.moves():
        if position.play(move).result() == 1:
            print("wins with", move)
    return 3 if 3 in position.moves() else position.moves()[0]
"""
    open_editor(page := new_page(), server, "four", code)
    with SocketBot(plays("four", 0)) as rival:
        record = play(page, server, "four", rival.url, deadline=60)
    assert (record["players"][0]["rank"], record["players"][0]["faults"]) == (1, 0)
    expect(page.locator("#console .plain")).to_have_text(["wins with 3"])


def test_the_tutorials_bots_beat_rock(server, running):
    tutorial = (shipped_folder("docs") / "first-bot.md").read_text("utf-8")
    for language in ("python", "javascript"):
        page = running(re.findall(f"```{language}\n((?:const )?BEATS.*?)```", tutorial, re.S)[0], language)
        assert moves_in(play(page, server, "dynamite", "house:rock", points_to_win=5)) == ["PAPER"] * 5


def test_a_program_reaches_neither_the_network_nor_the_pages_secrets(server, browser):
    with SocketBot(plays("dynamite", "ROCK")) as listener, browser.new_context() as context:
        code = """const url = "TARGET";
        const opened = (source) => new Promise((yes, no) => Object.assign(source, { onopen: yes, onerror: no }));
        const attempts = {
          fetch: () => fetch(url, { mode: "no-cors" }),
          script: () => importScripts(url),
          module: () => import(url),
          socket: () => opened(new WebSocket(url.replace("http", "ws"))),
          events: () => opened(new EventSource(url)),
          cookies: () => document.cookie,
          storage: () => indexedDB.open("any"),
          page: () => parent.document,
          arithmetic: () => 1 + 1,
        };
        async function chooseMove() {
          const worked = [];
          for (const [name, attempt] of Object.entries(attempts)) {
            try { await attempt(); worked.push(name); } catch {}
          }
          console.log(`From origin ${origin}, only ${worked} worked.`);
          return "PAPER";
        }""".replace("TARGET", listener.url)
        open_in_javascript(page := context.new_page(), server, "dynamite", code)
        play(page, server, "dynamite", "house:rock", points_to_win=1)
        expect(page.locator("#console")).to_contain_text("From origin null, only arithmetic worked.")
        assert listener.calls == []
        assert "unsafe" not in page.reload().headers["content-security-policy"]

"""`arena grade`, as a teacher runs it."""

import csv
import html
import json
import re
import shlex
import signal
from pathlib import Path

import pytest

from tests.features.files.samples import PAPER, before_paper
from tests.support import processes
from tests.support.connected import Program
from tests.support.server import SCRIPTS, Arena, wait_for

DICE = "import random\ndef choose_move(*_):\n    return random.choice(MOVES)\n"
CLASS = """Student,ID,SIS User ID,SIS Login ID,Section
    Points Possible,,,,
"Lovelace, Ada",1,001815,ada,A
"Li, Bob",2,002,bob,A
"Ng, Cy",3,003,cy,A
"<b>Ray, =Dee",4,004,dee,A
"Orr, Eve",5,005,eve,A
"Fox, Fay",6,006,fay,A
"""
DOWNLOAD = {
    "lovelaceada_1_11_bot.py": "def",
    "lovelaceada_1_12_bot-1.py": PAPER,
    "libob_2_13_bot.py": DICE,
    "ngcy_3_14_mine.py": DICE,
    "raydee_4_15_bot.py": before_paper("if len(mine) == 4: return '<i>'[9]"),
    "orreve_5_16_bot.py": "x = 1\ndef choose_move(:",
    "stranger_99_17_bot.py": PAPER,
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("graded")
    (folder / "download").mkdir()
    for name, code in DOWNLOAD.items():
        (folder / "download" / name).write_text(code)
    (folder / "class.csv").write_text(CLASS)
    (folder / "teacher.py").write_text(PAPER.replace("PAPER", "SCISSORS"))
    with Arena(folder / "home") as arena:
        record = arena.run_json(
            *("grade", "rps", folder / "download", "--class", folder / "class.csv", "--set", "throws=9"),
            *("--against", "house:rock", "--against", folder / "teacher.py", "--matches", 10, "--repeats", 4),
            *("--out", folder / "marks.csv", "--out", folder / "marks.xlsx", "--seed", 10**15),
        )
        yield arena, folder, record


def test_each_person_on_the_list_has_results_or_the_reason(graded):
    _, folder, record = graded
    ada, bob, cy, dee, eve, fay = record["people"]
    assert (ada["name"], ada["id"], ada["problem"]) == ("Ada Lovelace", "001815", None)
    assert ada["against"] == {"house:rock": 1, str(folder / "teacher.py"): 0}
    assert ada["intervals"]["house:rock"] == [0.722, 1] and ada["matches"] == 2 * 10 + 3 * 4
    assert dee["faults"] == dee["matches"]
    assert (eve["against"], eve["place"]) == (None, None) and "SyntaxError" in eve["problem"]
    assert (fay["against"], fay["problem"]) == (None, "No submission was found.")
    assert record["unmatched"] == ["stranger_99_17_bot.py"]
    assert 0 < bob["against"]["house:rock"] < 1
    assert (bob["against"], bob["place"], bob["identical_to"]) == (cy["against"], cy["place"], ["Cy Ng"])


def test_the_sheets_and_the_site_have_the_same_marks_and_guests_see_no_match(graded):
    arena, folder, _ = graded
    with (folder / "marks.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert (rows[0]["id"], rows[0]["house:rock"], rows[3]["name"]) == ("001815", "1.0", "'=Dee <b>Ray")
    assert (folder / "marks.xlsx").read_bytes().startswith(b"PK")
    kept = "from arena.features.classes.marks import *; print([*sheet_of(on_record()[0]).rows][0][:2])"
    assert arena.python(kept) == "['Ada Lovelace', '001815']"
    assert arena.python("from arena.core.matches.models import Match; print(Match.unfiltered.count())") == "0"


def test_feedback_shows_an_error_at_its_line_and_names_nobody_else(graded):
    pages = [Path(it["feedback"]) for it in graded[2]["people"]]
    dee, eve = pages[3].read_text(), pages[4].read_text()
    assert "bot.py, line 3: IndexError" in dee and "<b>" not in dee and "<i>" not in dee
    assert re.search(r'class="wrong">\s*<code>def choose_move\(:<', eve)
    assert not any("Cy Ng" in file.read_text() for file in pages[1].parent.glob("*.html"))


def test_feedback_needs_no_other_file_for_its_looks(graded):
    page = Path(graded[2]["people"][0]["feedback"]).read_text()
    assert re.findall(r'url\("(\w*)', page) == ["data"] and "font-src data:" in page


def test_feedback_has_a_replay_of_a_loss_and_a_line_that_plays_it_again(graded):
    arena, _, record = graded
    page = Path(record["people"][1]["feedback"])
    losses = re.findall(
        r'(?s)href="(replay-\d.html)">\s*Watch\s+a loss.*?<pre.*?>arena (.*?)</pre>', page.read_text()
    )
    assert len(losses) == 2
    for replay, line in losses:
        command = [SCRIPTS / "arena", *shlex.split(html.unescape(line)), "--json"]
        again = json.loads(processes.run(command, arena.environment, folder=page.parent).stdout)
        assert (again["players"][0]["name"], again["players"][0]["rank"]) == ("student", 2)
        assert again["seed"] in page.with_name(replay).read_text()


def test_a_game_ranked_by_score_is_told_by_score(arena, write):
    write("class/nice.py", "def choose_move(*_): return 'COOPERATE'")
    path = write("class/mean.py", "def choose_move(*_): return 'DEFECT'")
    result = arena.run(
        "grade", "dilemma", path.parent, "--against", "house:grudger", "--matches", 2, "--repeats", 2
    )
    assert re.search(r"(?s)^Mean .* mean .*\d+.* 1 .* nice .* 2 ", result.stdout), (
        result.stdout + result.stderr
    )


def test_a_grading_that_is_interrupted_leaves_no_match_to_read(arena, write, tmp_path):
    path = write("class/a.py", before_paper("len(mine) > 2 and time.sleep(60)"))
    count = "from arena.core.matches.models import Match; print(Match.unfiltered.count())"
    words = ["grade", "rps", path.parent, "--against", "house:rock", "--matches", "2"]
    with Program([SCRIPTS / "arena", *words], tmp_path, **arena.environment) as grading:
        wait_for(lambda: arena.python(count) == "2")
        grading.process.send_signal(signal.SIGINT)
        assert grading.process.wait(60) == 130
    assert arena.python(count) == "0"


def test_a_bot_that_keeps_running_out_of_time_is_stopped_and_told(arena, write):
    path = write("class/a.py", before_paper("len(mine) > 2 and time.sleep(60)"))
    options = ("--against", "house:rock", "--matches", 500, "--set", "deadline=0.05")
    [person] = arena.run_json("grade", "rps", path.parent, *options)["people"]
    assert person["against"] is None and "ran out of time" in person["problem"] and person["matches"] < 500

import io
import json
import random
import zipfile

import pytest

from arena.features.submissions.players import read_submissions
from arena.features.submissions.submission import Author
from games.errors import Refusal
from tests.features.files.samples import PAPER

OLD, NEW = f"# old\n{PAPER}", f"# new\n{PAPER}"


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


@pytest.fixture(params=["folder", "zip", "zip of a folder"])
def read(request, tmp_path):
    def read(files):
        place = tmp_path / "download"
        if request.param == "folder":
            for name, content in files.items():
                (place / name).parent.mkdir(parents=True, exist_ok=True)
                (place / name).write_bytes(content.encode() if isinstance(content, str) else content)
        else:
            top = "export/" * (request.param != "zip")
            (place := place.with_suffix(".zip")).write_bytes(zipped({top + it: files[it] for it in files}))
        return {it.name: it for it in read_submissions(str(place))}

    return read


def test_canvas_gives_the_newest_of_each_file_under_its_own_name(read):
    found = read(
        {
            "lovelaceada_101_999_bot.py": OLD,
            "lovelaceada_LATE_101_1003_bot-1.py": NEW,
            "lovelaceada_LATE_101_1004_my_helper-1.py": "",
            "lovelaceada_101_1001_report.pdf": "",
            "smithjo_102_1005_work.zip": zipped({"work\\bot.py": NEW, "__MACOSX/._bot.py": ""}),
            "smithjo_103_1006_report.pdf": "",
            "turingalan_104_text.html": "",
        }
    )
    ada = found["lovelaceada"]
    assert [it.name for it in ada.files] == ["bot.py", "my_helper.py"] and ada.source() == NEW
    assert ada.notes == ("It was handed in late.", "bot-1.py is played, as it is newer than bot.py.")
    assert ada.authors == (Author("lovelaceada", ("101",)),) and not ada.is_own
    assert (found["smithjo"].authors[0].ids, found["smithjo"].problem) == (
        ("103",),
        "It holds no code, only report.pdf.",
    )
    assert found["turingalan"].problem == "It holds no code." and len(found) == 3


def test_moodle_in_folders_or_flat(read):
    found = read(
        {
            "Zoe\u0308 Ng_7_assignsubmission_file/bot.py": OLD,
            "Zoe\u0308 Ng_7_assignsubmission_file/bot (2).py": NEW,
            "Zoe\u0308 Ng_7_assignsubmission_onlinetext/onlinetext.html": "",
            "Bob Li_8_assignsubmission_file_a report.pdf": "",
            "Bob Li_8_assignsubmission_file_bot.PY": NEW.encode("utf-8-sig"),
        }
    )
    assert {name: it.source() for name, it in found.items()} == {"Zoë Ng": NEW, "Bob Li": NEW}


def test_blackboard_gives_the_last_attempt_that_has_code(read):
    found = read(
        {
            "Week 3_Bots_ada_l_attempt_2027-01-04-10-00-00_first.py": OLD,
            "Week 3_Bots_ada_l_attempt_2027-01-04-11-00-00_second.py": NEW,
            "Week 3_Bots_ada_l_attempt_2027-01-04-11-00-00.txt": "Name: Ada",
            "Week 3_Bots_ada_l_attempt_2027-01-04-12-00-00_report.pdf": "",
            "Week 3_Bots_bob_attempt_2027-01-04-10-00-00.txt": "Name: Bob",
        }
    )
    assert {name: it.problem or it.source() for name, it in found.items()} == {
        "ada_l": NEW,
        "bob": "It holds no code.",
    }


def test_gradescope_names_each_submitter(read):
    people = (
        "submission_5:\n  :submitters:\n  - :name: Ada\n    :sid: 001815\n    :email: a@example.org\n"
        "  - :name: Bob\n    :sid:\n  :created_at: !ruby/object:Time 2027-01-04\n"
    )
    found = read({"submission_5/bot.py": NEW, "submission_metadata.yml": people})
    assert list(found) == ["Ada and Bob"]
    assert found["Ada and Bob"].authors[0] == Author("Ada", ("001815", "a@example.org"))


def test_github_classroom_loses_the_assignments_name(read):
    top = "connect-four-minimax-assignment-spring-2027"
    assert list(read({f"{top}-{it}/bot.py": NEW for it in ("ada-l", "bob")})) == ["ada-l", "bob"]


def test_a_plain_folder_gives_each_a_bot_or_the_cause(read):
    cells = [
        {"cell_type": "markdown", "source": "words"},
        {"cell_type": "code", "source": ["%matplotlib inline\n", "!pip install x"]},
        {"cell_type": "code", "source": PAPER},
    ]
    found = read(
        {
            "ada.ipynb": json.dumps({"cells": cells}),
            "ada.pdf": "",
            "bob/strategy.py": PAPER,
            "bob/test_strategy.py": "assert choose_move([], [], {})",
            "cy/bot.py": PAPER.encode("utf-16"),
            "dee/work.ZIP": "",
            "eve.zip": zipped({"../../bot.py": PAPER}),
            "team-1.py": PAPER,
            "team-2.py": PAPER,
            f"{'x' * 50}-ann.py": PAPER,
        }
    )
    assert {name: it.problem or it.path.name for name, it in found.items()} == {
        "ada": "ada.py",
        "bob": "strategy.py",
        "cy": "bot.py is saved as UTF-16. Save it as UTF-8.",
        "dee": "work.ZIP cannot be unpacked. File is not a zip file.",
        "eve": "eve.zip holds a path that leads outside it, or is too deep.",
        "team-1": "team-1.py",
        "team-2": "team-2.py",
        f"{'x' * 19}…{'x' * 16}-ann": f"{'x' * 50}-ann.py",
    }
    assert found["ada"].source() == f"pass  # %matplotlib inline\npass  # !pip install x\n\n{PAPER}\n"


def test_a_students_link_leads_to_no_rival(write):
    rival, own = write("class/rival/bot.py", PAPER), write("class/ada/notes.txt", "")
    own.with_name("bot.py").symlink_to(rival)
    assert read_submissions(str(own.parents[1]))[0].problem == "It holds no code, only notes.txt."


def test_a_zip_that_unpacks_to_too_much_costs_only_its_student(read):
    found = read({"ada.zip": zipped({f"{number}.txt": "" for number in range(2001)}), "bob.py": PAPER})
    assert found["ada"].problem == "With ada.zip, it is above 200 MB or 2,000 files." and found["bob"].path


def test_a_damaged_zip_is_read_or_refused_and_never_crashes(tmp_path):
    dice, whole = random.Random(1), zipped({"ada/bot.py": PAPER, "bob.zip": zipped({"bot.py": PAPER})})
    refused = 0
    for _ in range(200):
        damaged = bytearray(whole)
        damaged[dice.randrange(len(whole))] = dice.randrange(256)
        (tmp_path / "a.zip").write_bytes(damaged)
        try:
            assert all(it.path or it.problem for it in read_submissions(str(tmp_path / "a.zip")))
        except Refusal:
            refused += 1
    assert 0 < refused < 200

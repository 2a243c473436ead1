from arena.features.files.submissions import read_submissions
from tests.features.files.samples import PAPER


def test_a_courses_download_gives_each_student_one_bot_or_the_cause(tmp_path):
    for name, content in {
        "Ada_1_assignsubmission_file_a report.pdf": b"",
        "Ada_1_assignsubmission_file_bot.PY": PAPER.encode("utf-8-sig"),
        "bob/strategy.py": PAPER.encode(),
        "bob/test_strategy.py": b"assert choose_move([], [], {})",
        "cy/bot.py": PAPER.encode("utf-16"),
        "dee/work.ZIP": b"",
    }.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content)
    assert [(it.name, it.problem or it.path.name) for it in read_submissions(str(tmp_path))] == [
        ("Ada", "Ada_1_assignsubmission_file_bot.PY"),
        ("bob", "strategy.py"),
        ("cy", "bot.py is saved as UTF-16. Save it as UTF-8."),
        ("dee", "work.ZIP is an archive. Unpack it first."),
    ]

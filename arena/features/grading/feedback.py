"""Writes each student a folder to be sent to them: a page, replays and their code. It names nobody else."""

import os
import re
import shlex
import shutil
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from django.template.loader import render_to_string
from django.utils.text import slugify

from arena.core.matches.records import public_match
from arena.core.matches.transcripts import load_transcripts
from arena.features.files.trial import in_words
from arena.features.grading.marks import Mark
from arena.features.grading.playing import ANONYMOUS, Result
from arena.features.publishing.assets import static_file
from arena.features.publishing.pages import replay_html
from arena.features.submissions.players import split_label
from arena.features.submissions.submission import read_code
from games.contract import Game, Message
from games.errors import Refusal

MARKER = ".arena-feedback"
STYLES = ("/static/css/tokens.css", "/static/features/grading/feedback.css")
MOST_ERRORS, MOST_REPLAYS, MATCHES_SEARCHED, LINES_AROUND = 5, 4, 50, 3


def claim_folder(folder: Path) -> None:
    """Feedback replaces what it finds, so it goes only where there is nothing else. Raises `Refusal`."""
    folder.mkdir(parents=True, exist_ok=True)
    if any(folder.iterdir()) and not (folder / MARKER).exists():
        raise Refusal(f"{folder} holds other files. Give --feedback a new or empty folder.")
    (folder / MARKER).touch()


@dataclass
class Feedback:
    game: Game
    settings: Mapping[str, str]
    """As they were typed."""
    folder: Path

    def write(self, marks: Sequence[Mark]) -> None:
        names = [slugify(f"{it.row.name[:60]} {(it.row.id or '')[:20]}", allow_unicode=True) for it in marks]
        counts, placed = Counter(names), len({mark.submission for mark in marks if mark.place})
        style = b"".join(map(static_file, STYLES)).decode()
        shared = {"game": self.game, "style": style, "placed": placed}
        for number, (mark, name) in enumerate(zip(marks, names, strict=True), 1):
            folder = self.folder / (name if name and counts[name] == 1 else f"{name}.{number}")
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            if mark.submission and mark.submission.copy:
                shutil.copytree(mark.submission.copy.path, folder / "code" / ANONYMOUS)
            context = {
                "baselines": [self._baseline(mark, name) for name in mark.against],
                "errors": _errors(mark),
                "replays": [self._replay(it, folder, n) for n, it in enumerate(_worth_watching(mark), 1)],
            }
            page = render_to_string("features/grading/feedback.html", {"mark": mark, **shared, **context})
            (folder / "index.html").write_text(page, "utf-8")
            mark.feedback = str(folder / "index.html")

    def _baseline(self, mark: Mark, name: str) -> Message:
        points = [result.points for result in mark.results if result.opponent == name]
        return {
            "name": name,
            "won": points.count(1),
            "played": len(points),
            "percent": round(100 * mark.against[name].value),
            "share": mark.against[name].in_words(".0%"),
            "score": mark.scores[name].in_words("g"),
        }

    def _replay(self, result: Result, folder: Path, number: int) -> Message:
        match, name = public_match(result.match), f"replay-{number}.html"
        (folder / name).write_text(replay_html(match, [result.seat]), "utf-8")
        # The line is run in the student's folder, where `code` is a field of one, and so is sandboxed.
        label, target = split_label(str(result.opponent))
        baseline = f"{label}=" * bool(label) + (os.path.abspath(target) if os.path.exists(target) else target)
        players = [baseline, "code"] if result.seat else ["code", baseline]
        settings = [f"--set={key}={value}" for key, value in self.settings.items()]
        rerun = ["arena", "match", self.game.slug, *players, *settings, "--seed", str(match.seed)]
        return {"file": name, "result": result, "rounds": match.rounds_played, "rerun": shlex.join(rerun)}


def _worth_watching(mark: Mark) -> list[Result]:
    """Its worst match against each baseline, the worst first. One that it won only if it has no other."""
    worst: dict[str, Result] = {}
    for result in sorted(mark.results, key=lambda it: (it.points, not it.faults, it.score, it.match)):
        if isinstance(result.opponent, str):
            worst.setdefault(result.opponent, result)
    lost = [it for it in worst.values() if it.points < 1 or it.faults]
    return lost[:MOST_REPLAYS] or [*worst.values()][:1]


def _errors(mark: Mark) -> list[Message]:
    seats = dict([(result.match, result.seat) for result in mark.results if result.faults][:MATCHES_SEARCHED])
    # Why a person has no submission may name others.
    problem = mark.problem if mark.submission else "No submission could be marked as yours. Ask your teacher."
    texts = Counter([problem] * bool(problem))
    for match, transcript in load_transcripts(seats).items():
        texts.update(in_words(it) for it in transcript.faults if it.seat == seats[match])
    files = mark.submission.files if mark.submission else ()
    return [{"text": text, **_excerpt(files, text)} for text, _ in texts.most_common(MOST_ERRORS)]


def _excerpt(files: Sequence[Path], error: str) -> Message:
    """The lines around the one that an error names, as each language and compiler writes it."""
    for file in files:
        if found := re.search(rf"(?<![\w-]){re.escape(file.name)}(?:, line |:|\()(\d{{1,9}})", error):
            line, lines = int(found[1]), enumerate(read_code(file).split("\n"), 1)
            around = [(number, text[:300]) for number, text in lines if abs(number - line) <= LINES_AROUND]
            return {"line": line, "lines": around}
    return {}

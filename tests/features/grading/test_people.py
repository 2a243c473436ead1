from pathlib import Path

import pytest

from arena.features.classes.reading import Row
from arena.features.grading.people import NOTHING, match_people
from arena.features.submissions.submission import Author, Submission

ROWS = [
    Row(2, "Zoë van Dam", "001", "zoe@example.org", "", ("7", "zvd"), "van Dam, Zoë"),
    Row(3, "Jo Smith", "7", "js1@example.org", "", ("8",)),
    Row(4, "Jo Smith", "003", "js2@example.org", "Owls", ("9",)),
    Row(5, "Al Li", "004", "", "Owls"),
]


def owners(*authors):
    submissions = [Submission(it.name, Path("bot.py"), authors=(it,)) for it in authors]
    return [it.problem or submissions.index(it.submission) for it in match_people(ROWS, submissions)]


@pytest.mark.parametrize(
    "author",
    [
        Author("vandamzo", ("7",)),
        Author("vandamzo", ("99",)),
        Author("ZOE VAN DAM"),
        Author("x", ("ZVD",)),
        Author("x", ("001",)),
        Author("x", ("", "Zoe@example.org")),
    ],
)
def test_a_person_is_found_by_whatever_the_download_knows(author):
    assert owners(author) == [0, NOTHING, NOTHING, NOTHING]


def test_namesakes_go_by_their_ids_and_a_team_shares_its_submission():
    assert owners(Author("smithjo", ("8",)), Author("smithjo", ("9",))) == [NOTHING, 0, 1, 1]
    assert owners(Author("owls")) == [NOTHING, NOTHING, 0, 0]


def test_nobody_gets_a_submission_that_could_be_anothers():
    assert (
        owners(Author("Jo Smith"))[1] == "Jo Smith could be that of Jo Smith (line 3) and Jo Smith (line 4)."
    )
    assert [type(it) for it in owners(Author("Al Li", ("zvd",)))] == [str] * 4
    assert owners(Author("a", ("zvd",)), Author("b", ("001",)))[0].startswith("There are several submissions")

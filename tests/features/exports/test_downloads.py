import csv
import io

import pytest

from arena.base.actors import OPERATOR
from arena.core.tournaments.operations import Plan, create_tournament
from arena.features.exports.sheets import Sheet
from tests.support.records import new_bot, record


def rows_of(content, **dialect):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline=""), **dialect))


def test_a_tournaments_downloads_agree_with_its_record(client, play):
    players = ["house:random", 'Zoë, "the" 王=house:champion', "house:random"]
    tournament = create_tournament(OPERATOR, "rpsls", players, Plan(name='Cup "é"\\'), at_once=True)
    play()
    record(new_bot("ada"), new_bot("bob"))
    stored = client.get(f"/api/tournaments/{tournament.pk}").json()
    folder = f"/results/tournaments/{tournament.pk}"

    standings = client.get(f"{folder}/standings.csv")
    assert standings["Content-Disposition"] == 'attachment; filename="cup-e-standings.csv"'
    expected = [(row["name"], row["rank"], row["score"]) for row in stored["standings"]]
    assert [
        (row["name"], int(row["rank"]), int(row["score"])) for row in rows_of(standings.content)
    ] == expected
    assert [
        (row["name"], row["rank"], row["score"]) for row in client.get(f"{folder}/standings.json").json()
    ] == expected

    seats = [(match["id"], it["name"], it["score"]) for match in stored["matches"] for it in match["players"]]
    as_csv = rows_of(client.get(f"{folder}/matches.csv").content)
    assert [(int(row["match"]), row["name"], int(row["score"])) for row in as_csv] == seats
    as_json = client.get(f"{folder}/matches.json").json()
    assert [
        (match["match"], it["name"], it["score"]) for match in as_json for it in match["players"]
    ] == seats
    assert len(client.get("/results/matches.json").json()) == len(as_json) + 1 == 4


@pytest.mark.parametrize(
    "name", ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "\t=1", "＝1", "a;=1", 'a;"=1', "a,=1"]
)
@pytest.mark.parametrize("separator", [",", ";"])
def test_no_cell_starts_a_formula_however_a_spreadsheet_splits_the_line(name, separator):
    text = Sheet(["n", "name"], [[1, name]]).as_csv().decode("utf-8-sig")
    cells = [cell for row in csv.reader(io.StringIO(text, newline=""), delimiter=separator) for cell in row]
    assert not [cell for cell in cells if cell.strip().startswith(tuple("=+-@＝"))]


def test_ordinary_names_and_negative_numbers_stay_as_they_are():
    assert (
        Sheet(["name", "score"], [["all-in; 2+2", -3]]).as_csv()
        == b"\xef\xbb\xbfname,score\r\nall-in; 2+2,-3\r\n"
    )


def test_with_nothing_played_there_are_only_headings(client, database):
    for subject in ("standings", "matches", "ratings"):
        assert len(client.get(f"/results/{subject}.csv").text.splitlines()) == 1
        assert client.get(f"/results/{subject}.json").json() == []

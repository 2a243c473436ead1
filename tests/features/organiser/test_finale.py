"""What Today advises, and the control pages show, from a tournament to its play-off."""

from arena.base.actors import OPERATOR
from arena.core.tournaments import operations
from arena.features.organiser.freezing import freeze
from arena.features.organiser.operations import open_event


def test_the_reveal_is_advised_only_after_the_play_off_which_its_source_links_to(organiser, play):
    event = open_event(OPERATOR, {"game": "rps", "settings": {"throws": 3}})
    league = operations.create_tournament(
        OPERATOR, "rps", ["house:random"] * 4, operations.Plan(), at_once=True
    )
    running = organiser.get(league.control_url).text
    assert running.count("/withdraw") == 4 and running.index("<h2>Standings") < running.index(
        "Add a late entrant"
    )
    play()
    freeze(OPERATOR, event.pk)

    def advice():
        return organiser.get("/admin/").context["next"].button

    assert advice() == "Go on to a knockout"
    assert f"too late for {league.name}" in organiser.get("/admin/").text
    playoff = operations.create_from_top(OPERATOR, league.pk, 4, operations.playoff_plan(league))
    assert advice() == "Open its controls"
    operations.start(OPERATOR, playoff.pk)
    play()
    assert advice() == "Go to the reveal" and "too late" not in organiser.get("/admin/").text
    assert playoff.control_url in organiser.get(league.control_url).text
    knockout = organiser.get(playoff.control_url).text
    assert knockout.index("Semi-final") < knockout.index("<h2>Standings")

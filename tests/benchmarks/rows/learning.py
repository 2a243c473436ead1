"""Scouting reports and gauntlets, at the usual size and at ten times it."""

from tests.benchmarks.harness import Figure, fresh_arena, seconds_for


def measure():
    with fresh_arena() as arena:
        # The first request also pays for loading the site.
        arena.request("GET", "/bots/1/scouting").raise_for_status()
        usual, large = (
            _gauntlet_and_report(arena, bot, matches) for bot, matches in (("banker", 3), ("sapper", 30))
        )
    works = (
        ("a Dynamite gauntlet of 30 matches an opponent", "ms a match"),
        ("the first look at a scouting report after it", "ms"),
        ("a later look", "ms"),
    )
    for (work, unit), small, big in zip(works, usual, large, strict=True):
        yield Figure(work, 1000 * big, unit, baseline=("with 3 matches an opponent", 1000 * small))


def _gauntlet_and_report(arena, bot, matches):
    gauntlet = arena.post(
        "/api/gauntlets", {"game": "dynamite", "player": f"house:{bot}", "matches": matches}
    )
    playing = seconds_for(arena.until_ended, f"/api/gauntlets/{gauntlet['id']}", 600)
    # A report is kept until the next match, and the gauntlet's record has just made this one.
    arena.play("dynamite", f"house:{bot}", "house:random")

    def look():
        arena.request("GET", f"/bots/{gauntlet['bot']}/scouting").raise_for_status()

    return playing / gauntlet["planned"], seconds_for(look), seconds_for(look)

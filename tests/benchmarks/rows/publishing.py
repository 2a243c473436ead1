"""`arena publish` on a round robin of 30 bots, which is 435 Dynamite matches."""

from tests.benchmarks.harness import Figure, fresh_arena, seconds_for

BOTS = ("random", "rock", "tally", "banker", "sapper", "detective")


def measure():
    with fresh_arena(serve=False) as arena:
        players = [f"{bot} {copy}=house:{bot}" for bot in BOTS for copy in range(5)]
        assert len(arena.run_json("tournament", "dynamite", *players)["matches"]) == 435
        folder = arena.home.parent / "site"
        seconds = seconds_for(lambda: arena.run("publish", folder, timeout=600).check_returncode())
        size = sum(path.stat().st_size for path in folder.iterdir())
    yield Figure("publishing 435 Dynamite matches", seconds, "s", at_most=60)
    yield Figure("the published folder", size / 1e6, "MB", at_most=50)

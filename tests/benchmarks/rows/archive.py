"""Each page, API list and admin list with 500 bots and 100,000 matches stored, against 1,000 matches."""

from contextlib import ExitStack

from tests.benchmarks.harness import ROOT, Figure, fresh_arena, p95, seconds_for

PATHS = """
/ /matches /matches?game=rpsls /matches/900 /tournaments /tournaments/1 /bots /bots/{bot} /bots/{bot}/scouting
/ratings /ratings?game=dynamite /ratings/head-to-head?bot={bot}.1&against={rival}.1 /projector /join /docs /api/bots
/api/matches /api/matches?status=finished /api/matches?bot={bot} /api/matches?page=15 /api/tournaments
/api/tournaments/1 /api/events /api/ratings?game=dynamite /admin/ /admin/bots/bot/ /admin/matches/match/
/admin/tournaments/tournament/ /admin/tournaments/tournament/1/change/ /admin/events/ /admin/results/
/admin/accounts/token/
"""
LOADS = 40


def filled_arena(stack, matches):
    arena = stack.enter_context(fresh_arena(serve=False))
    script = f"import sys; sys.path.append({str(ROOT)!r})\nfrom tests.benchmarks.archive import fill; fill({matches})"
    arena.python(script, timeout=900)
    arena.start().http.get(arena.login_link())
    return arena


def measure():
    with ExitStack() as stack:
        arenas = [filled_arena(stack, matches) for matches in (1000, 100_000)]
        bot = next(bot["id"] for bot in arenas[0].get("/api/bots") if bot["name"] == "bot 0")
        slowest = steepest = None
        for path in (path.format(bot=bot, rival=bot + 1) for path in PATHS.split()):
            # In turns, so that both meet the same noise.
            times = [
                [
                    1000 * seconds_for(lambda a=arena, p=path: a.request("GET", p).raise_for_status())
                    for arena in arenas
                ]
                for _ in range(LOADS)
            ]
            small, large = map(p95, zip(*times, strict=True))
            figure = Figure(f"{path} (first look {times[0][1]:.0f} ms)", large, "ms", ("with 1,000", small))
            slowest = max(slowest or figure, figure, key=lambda each: each.value)
            steepest = max(steepest or figure, figure, key=lambda each: each.judged)
            yield figure
    yield Figure(f"the slowest p95, {slowest.work}", slowest.value, "ms", at_most=100)
    yield Figure(f"the steepest, {steepest.work}", steepest.value, "ms", steepest.baseline, at_most=2)

"""Whether a bot is getting better: its versions side by side, and its place on the ladder of house bots."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import takewhile

from django.db.models import Max, QuerySet

from arena.base.names import listed
from arena.base.records import Record
from arena.core.bots import policy
from arena.core.bots.models import Kind
from arena.core.events.models import Event
from arena.core.matches.models import OPEN, Status
from arena.features.training.sparring.models import Bout, Gauntlet
from arena.features.training.sparring.results import Result, by_opponent, results_of
from games.contract import Game
from games.house import Rung
from games.registry import all_games
from games.scouting.gain import gain_of

EVERYONE = "everyone at once"


class ChangeRecord(Record):
    """From an earlier gauntlet. The gain is in the gauntlet's measure, with its 95% interval."""

    verdict: str
    gain: float
    low: float
    high: float
    better_against: list[str]
    worse_against: list[str]
    sentence: str


class RungRecord(Record):
    name: str
    hint: str
    beaten: bool
    is_next: bool


def change_between(game: Game, old: Sequence[Result], new: Sequence[Result]) -> ChangeRecord | None:
    """From the matches that both played under the same conditions. `None` if there are none."""
    before = {result.conditions: result.measure(game) for result in old if result.played}
    differences = defaultdict(list)
    for it in new:
        if it.played and it.conditions in before:
            differences[it.opponent or EVERYONE].append(it.measure(game) - before[it.conditions])
    if not differences:
        return None
    step = None if game.ranked_by_score else 100
    gain = gain_of(differences.values(), step)
    verdicts = {opponent: gain_of([some], step).verdict for opponent, some in differences.items()}
    better, worse = ([name for name in verdicts if verdicts[name] == way] for way in ("better", "worse"))
    unit = f"{game.score_name} a match" if game.ranked_by_score else "wins in 100 matches"
    sentence = f"{gain.mean:+.1f} {unit} (95% interval: {gain.low:+.1f} to {gain.high:+.1f})."
    for way, names in (("Better", better), ("Worse", worse)):
        sentence += f" {way} against {listed(names, 8)}." if names else ""
    if not any(map(any, differences.values())):
        sentence = "No result changed."
    mean, low, high = (round(each, 1) for each in gain)
    return ChangeRecord(
        gain, gain=mean, low=low, high=high, better_against=better, worse_against=worse, sentence=sentence
    )


def complete(gauntlets: QuerySet[Gauntlet]) -> QuerySet[Gauntlet]:
    unfinished = Bout.objects.filter(match__status__in=[*OPEN, Status.VOID])
    return gauntlets.exclude(pk__in=unfinished.values("gauntlet"))


def version_of(results: Sequence[Result]) -> int | None:
    """`None` if the bot changed on the way."""
    versions = {result.version for result in results}
    return versions.pop() if len(versions) == 1 else None


def history(gauntlets: QuerySet[Gauntlet]) -> Iterator[tuple[Gauntlet, list[Result]]]:
    """The complete ones that one version played, newest first. A version may have several."""
    with_results = ((each, results_of(each)) for each in complete(gauntlets).order_by("-pk"))
    return ((each, results) for each, results in with_results if version_of(results))


def ladder_of(game: Game, results: Sequence[Result]) -> list[RungRecord]:
    against = by_opponent(result for result in results if result.played)
    unbeaten = [rung for rung in game.ladder if not _has_beaten(rung, against[rung.name])]
    return [
        RungRecord(rung, beaten=rung not in unbeaten, is_next=rung in unbeaten[:1]) for rung in game.ladder
    ]


def _has_beaten(rung: Rung, results: Sequence[Result]) -> bool:
    if rung.goal is not None and (rounds := sum(result.rounds for result in results)):
        return sum(it.score for it in results if not it.forfeited) >= rung.goal * rounds
    outcomes = Counter(result.outcome for result in results)
    return outcomes["win"] > outcomes["loss"]


def room_ladder(event: Event | None) -> dict[str, list[str]]:
    """For each house bot, those on the roster whose last complete gauntlet beat it and every easier one."""
    if not event or not (game := all_games().get(event.game)):
        return {}
    bots = policy.roster(event).filter(game=game.slug).exclude(kind=Kind.HOUSE)
    latest = complete(Gauntlet.objects.filter(bot__in=bots)).values("bot").annotate(last=Max("pk"))
    rungs: dict[str, list[str]] = {rung.name: [] for rung in game.ladder}
    for gauntlet in (
        Gauntlet.objects.filter(pk__in=latest.values("last")).select_related("bot").order_by("pk")
    ):
        for rung in takewhile(lambda rung: rung["beaten"], ladder_of(game, results_of(gauntlet))):
            rungs[rung["name"]].append(gauntlet.bot.name)
    return rungs


def climb_in_words(rungs: dict[str, list[str]]) -> str:
    """Empty until a bot has beaten the easiest house bot."""
    if not (climbed := [rung for rung in rungs.items() if rung[1]]):
        return ""
    top, bots = climbed[-1]
    who = f"{listed(bots, 2)} {'has' if len(bots) == 1 else 'have'}"
    return f"Highest on the ladder: {who} beaten {top}, house bot {len(climbed)} of {len(rungs)}."

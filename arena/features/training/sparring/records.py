"""A gauntlet's results, as the page, the API and the command show them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from statistics import fmean

from django.db.models import F

from arena.base.actors import Actor
from arena.base.names import listed
from arena.base.records import Record
from arena.core.bots.models import Bot, Kind
from arena.core.matches.models import OPEN, Seat, Status
from arena.features.training.scouting.operations import may_scout, report_on
from arena.features.training.sparring import progress
from arena.features.training.sparring.models import Gauntlet
from arena.features.training.sparring.progress import EVERYONE, ChangeRecord, RungRecord
from arena.features.training.sparring.results import Result, by_opponent, in_words, measure, results_of
from games.contract import Game, Message
from games.registry import get_game
from games.scouting.habits import Fact
from games.scouting.report import Claim


class Tally(Record):
    """`measure` is the mean score in a game that is ranked by score, and otherwise the percentage won."""

    name: str
    measure: float | None
    played: int
    wins: int
    draws: int
    losses: int
    faults: int
    forfeits: int


class BoutRecord(Record):
    id: int
    outcome: str
    score: int


class GauntletOpponent(Tally):
    about: str
    weak_spot: bool
    score: float | None
    their_score: float | None
    matches: list[BoutRecord]


class GauntletRecord(Tally):
    """`version` is null if the bot changed on the way. `change` is since its last gauntlet, by `earlier_version`."""

    id: int
    game: str
    bot: int
    status: str
    note: str
    planned: int
    headline: str
    version: int | None
    earlier_version: int | None
    change: ChangeRecord | None
    ladder: list[RungRecord]
    findings: list[str]
    opponents: list[GauntletOpponent]
    facts: list[Fact]
    habits: list[Claim]


def gauntlet_record(actor: Actor, gauntlet: Gauntlet) -> GauntletRecord:
    game, results = get_game(gauntlet.bot.game), results_of(gauntlet)
    rows = {opponent: _row(game, opponent, some) for opponent, some in by_opponent(results).items()}
    hardest_first, total = sorted(rows.values(), key=_ease), _tally(game, results)
    outcomes = {result.outcome for result in results}
    status = "running" if outcomes & set(OPEN) else "stopped" if Status.VOID in outcomes else "finished"
    seats = Seat.objects.filter(match__bout__gauntlet=gauntlet, number=F("match__bout__seat"))
    scouted = status != "running" and may_scout(actor, gauntlet.bot)
    report = asdict(report_on(game.slug, seats)) if scouted else {}
    version, earlier = progress.version_of(results), list[Result]()
    if version and status == "finished":
        _, earlier = next(progress.history(gauntlet.bot.gauntlets.filter(pk__lt=gauntlet.pk)), (None, []))
    met_the_ladder = status == "finished" and all(rung.name in rows for rung in game.ladder)
    return GauntletRecord(
        **total,
        id=gauntlet.pk,
        game=game.slug,
        bot=gauntlet.bot_id,
        name=seats.values_list("name", flat=True).first() or gauntlet.bot.shown_name,
        status=status,
        note=next((result.note for result in reversed(results) if result.note), ""),
        planned=len(results),
        headline=in_words(game, total["measure"]),
        version=version,
        earlier_version=progress.version_of(earlier),
        change=progress.change_between(game, earlier, results),
        ladder=progress.ladder_of(game, results) if met_the_ladder else [],
        findings=list(_findings(game, gauntlet.bot, hardest_first, total)),
        opponents=list(rows.values()) if status == "running" else hardest_first,
        facts=report.get("facts", []),
        habits=report.get("patterns", []),
    )


def _tally(game: Game, results: Sequence[Result]) -> Message:
    played = [result for result in results if result.played]
    outcomes = Counter(result.outcome for result in played)
    return {
        "measure": measure(game, played),
        "played": len(played),
        "wins": outcomes["win"],
        "draws": outcomes["draw"],
        "losses": outcomes["loss"],
        "faults": sum(result.faults for result in played),
        "forfeits": sum(result.forfeited for result in played),
    }


def _row(game: Game, opponent: str, results: Sequence[Result]) -> GauntletOpponent:
    played, tally = [result for result in results if result.played], _tally(game, results)
    # A forfeit says nothing about the opponent.
    outplayed = tally["losses"] - tally["forfeits"] > tally["wins"]
    strategy = game.house_bots.get(opponent)
    return GauntletOpponent(
        **tally,
        name=opponent or EVERYONE,
        about=strategy.about() if strategy else "" if opponent else "One table of all house bots.",
        weak_spot=bool(opponent) and not game.ranked_by_score and outplayed,
        score=round(fmean(result.score for result in played), 1) if played else None,
        their_score=round(fmean(result.best_other_score for result in played), 1) if played else None,
        matches=[BoutRecord(result, id=result.match) for result in results],
    )


def _ease(row: Message) -> tuple[float, ...]:
    """The full table comes last, since most lose there."""
    if not row["played"] or row["name"] == EVERYONE:
        return (1,)
    return 0, row["measure"], row["score"] - row["their_score"]


def _findings(game: Game, bot: Bot, hardest_first: Sequence[Message], total: Message) -> Iterator[str]:
    faults, forfeits = total["faults"], total["forfeits"]
    if faults or forfeits:
        made = f"{faults:,} fault{'s' * (faults != 1)} and had {forfeits:,} forfeit{'s' * (forfeits != 1)}"
        yield f"It made {made}. {_advice(bot)}"
    duels = [row for row in hardest_first if row["name"] != EVERYONE and row["forfeits"] < row["played"]]
    if game.ranked_by_score and duels:
        yield f"In {game.title} the total score counts, not who wins. It scored least against {duels[0]['name']}."
        return
    for opening, names in (
        ("It lost more than it won against", [row["name"] for row in duels if row["weak_spot"]]),
        ("It was level with", [row["name"] for row in duels if row["losses"] == row["wins"]]),
        ("It came out ahead of", [row["name"] for row in reversed(duels) if row["losses"] < row["wins"]]),
    ):
        if names:
            yield f"{opening} {listed(names, 5)}."


def _advice(bot: Bot) -> str:
    if bot.kind == Kind.HTTP:
        return "The bot check names the cause."
    if bot.kind == Kind.SOCKET and not bot.online:
        return "It is not connected: start its kit or open its editor, and run the gauntlet again."
    return "Each match lists its faults, and the bot's own output shows any error."

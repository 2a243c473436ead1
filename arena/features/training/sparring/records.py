"""A gauntlet's results, as the page, the API and the command show them."""

import math
from collections.abc import Sequence
from dataclasses import asdict
from functools import partial
from statistics import fmean

from django.db.models import F

from arena.base.actors import Actor
from arena.base.names import listed
from arena.base.records import Record
from arena.core.bots.models import Bot, Kind
from arena.core.matches.models import OPEN, Seat, Status
from arena.features.training.scouting.operations import may_scout, report_on
from arena.features.training.sparring.models import Gauntlet
from arena.features.training.sparring.progress import (
    EVERYONE,
    ChangeRecord,
    RungRecord,
    change_between,
    history,
    ladder_of,
    version_of,
)
from arena.features.training.sparring.results import Result, by_opponent, in_words, measure, results_of
from games.contract import Game, Message
from games.registry import get_game
from games.scouting.habits import Fact
from games.scouting.report import Claim


class Tally(Record):
    """`measure` is the mean score in a game that is ranked by score, and otherwise the percentage won."""

    name: str
    measure: float | None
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
    played: int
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
    rows = [_row(game, opponent, some) for opponent, some in by_opponent(results).items()]
    outcomes = {result.outcome for result in results}
    status = "running" if outcomes & set(OPEN) else "stopped" if Status.VOID in outcomes else "finished"
    seats = Seat.objects.filter(match__bout__gauntlet=gauntlet, number=F("match__bout__seat"))
    report: Message = {"facts": [], "patterns": []}
    if status != "running":
        rows.sort(key=partial(_weakest_first, game))
        if may_scout(actor, gauntlet.bot):
            report = asdict(report_on(game.slug, seats))
    version = version_of(results)
    earlier: list[Result] = []
    if version and status == "finished":
        _, earlier = next(history(gauntlet.bot.gauntlets.filter(pk__lt=gauntlet.pk)), (None, []))
    totals = {key: sum(row[key] for row in rows) for key in ("wins", "draws", "losses", "faults", "forfeits")}
    return GauntletRecord(
        id=gauntlet.pk,
        game=game.slug,
        bot=gauntlet.bot_id,
        name=seats.values_list("name", flat=True).first() or gauntlet.bot.shown_name,
        status=status,
        note=next((result.note for result in reversed(results) if result.note), ""),
        played=sum(result.played for result in results),
        planned=len(results),
        **totals,
        measure=measure(game, results),
        headline=in_words(game, measure(game, results)),
        version=version,
        earlier_version=version_of(earlier),
        change=change_between(game, earlier, results),
        ladder=ladder_of(game, results) if status == "finished" and _meets_the_ladder(game, results) else [],
        findings=_findings(gauntlet.bot, rows, totals),
        opponents=rows,
        facts=report["facts"],
        habits=report["patterns"],
    )


def _meets_the_ladder(game: Game, results: Sequence[Result]) -> bool:
    return {rung.name for rung in game.ladder} <= {result.opponent for result in results}


def _row(game: Game, opponent: str, results: Sequence[Result]) -> GauntletOpponent:
    played = [result for result in results if result.played]
    outcomes = [result.outcome for result in played]
    # A forfeit says nothing about the opponent.
    outplayed = outcomes.count("loss") - sum(result.forfeited for result in played)
    strategy = game.house_bots.get(opponent)
    return GauntletOpponent(
        name=opponent or EVERYONE,
        about=strategy.about() if strategy else "" if opponent else "One table of all house bots.",
        measure=measure(game, played),
        wins=outcomes.count("win"),
        draws=outcomes.count("draw"),
        losses=outcomes.count("loss"),
        weak_spot=bool(opponent) and not game.ranked_by_score and outplayed > outcomes.count("win"),
        score=round(fmean(result.score for result in played), 1) if played else None,
        their_score=round(fmean(result.best_other_score for result in played), 1) if played else None,
        faults=sum(result.faults for result in played),
        forfeits=sum(result.forfeited for result in played),
        matches=[BoutRecord(result, id=result.match) for result in results],
    )


def _weakest_first(game: Game, row: Message) -> tuple[float, float]:
    """The full table comes last, since most lose there."""
    played = row["wins"] + row["draws"] + row["losses"]
    if not played or row["name"] == EVERYONE:
        return math.inf, 0
    return row["measure"], row["score"] - row["their_score"]


def _findings(bot: Bot, rows: Sequence[Message], totals: Message) -> list[str]:
    findings, game = [], get_game(bot.game)
    if totals["faults"] or totals["forfeits"]:
        findings.append(
            f"It made {_counted(totals['faults'], 'fault')} and had {_counted(totals['forfeits'], 'forfeit')}. "
            + _advice(bot)
        )
    duels = [
        row
        for row in sorted(rows, key=partial(_weakest_first, game))
        if row["name"] != EVERYONE and row["forfeits"] < row["wins"] + row["draws"] + row["losses"]
    ]
    if game.ranked_by_score and duels:
        lowest = min(duels, key=lambda row: row["score"])
        return [
            *findings,
            f"In {game.title} the total score counts, not who wins. "
            f"It scored least against {lowest['name']}.",
        ]
    for opening, names in (
        ("It lost more than it won against", [row["name"] for row in duels if row["weak_spot"]]),
        ("It was level with", [row["name"] for row in duels if row["losses"] == row["wins"]]),
        ("It came out ahead of", [row["name"] for row in reversed(duels) if row["losses"] < row["wins"]]),
    ):
        if names:
            findings.append(f"{opening} {listed(names, 5)}.")
    return findings


def _advice(bot: Bot) -> str:
    if bot.kind == Kind.HTTP:
        return "The bot check names the cause."
    if bot.kind == Kind.SOCKET and not bot.online:
        return "It is not connected: start its kit or open its editor, and run the gauntlet again."
    return "Each match lists its faults, and the bot's own output shows any error."


def _counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'s' * (count != 1)}"

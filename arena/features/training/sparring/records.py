"""A gauntlet's results, as the page, the API and the command show them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict
from statistics import fmean
from typing import NamedTuple

from django.db.models import F

from arena.base.actors import Actor
from arena.base.names import listed
from arena.base.records import Record
from arena.core.bots.models import Bot, Kind
from arena.core.matches.models import OPEN, Seat, Status
from arena.features.training.scouting.operations import may_scout, report_on
from arena.features.training.sparring.models import Gauntlet
from games.contract import Game, Message
from games.registry import get_game
from games.scouting.report import Claim

EVERYONE = "everyone at once"


class Result(NamedTuple):
    """The challenger's side of a match."""

    match: int
    outcome: str
    """`win`, `draw` or `loss` once it is finished, and otherwise the match's status."""
    score: int
    best_other_score: int
    faults: int
    forfeited: bool


class Tally(Record):
    name: str
    wins: int
    draws: int
    losses: int
    faults: int
    forfeits: int


class BoutRecord(Record):
    id: int
    outcome: str


class GauntletOpponent(Tally):
    about: str
    weak_spot: bool
    score: float | None
    their_score: float | None
    matches: list[BoutRecord]


class GauntletRecord(Tally):
    id: int
    game: str
    bot: int
    status: str
    note: str
    played: int
    planned: int
    findings: list[str]
    opponents: list[GauntletOpponent]
    habits: list[Claim]


def gauntlet_record(actor: Actor, gauntlet: Gauntlet) -> GauntletRecord:
    game, seats = get_game(gauntlet.bot.game), Seat.objects.filter(match__bout__gauntlet=gauntlet)
    bouts = list(
        gauntlet.bouts.order_by("match").values_list(
            "match", "opponent", "seat", "match__status", "match__note"
        )
    )
    standings: defaultdict[int, list[Message]] = defaultdict(list)
    for seat in seats.values("match", "name", "rank", "score", "faults", "forfeited"):
        standings[seat["match"]].append(dict(seat))
    against = defaultdict(list)
    for match, opponent, number, status, _ in bouts:
        standings[match].insert(0, standings[match].pop(number))
        against[opponent].append(_result(match, status, *standings[match]))
    rows = [_row(game, opponent, results) for opponent, results in against.items()]
    statuses = [status for *_, status, _ in bouts]
    running = any(status in OPEN for status in statuses)
    habits = []
    if not running:
        rows.sort(key=_weakest_first)
        if may_scout(actor, gauntlet.bot):
            habits = [
                asdict(claim)
                for claim in report_on(game.slug, seats.filter(number=F("match__bout__seat"))).patterns
            ]
    totals = {key: sum(row[key] for row in rows) for key in ("wins", "draws", "losses", "faults", "forfeits")}
    return GauntletRecord(
        id=gauntlet.pk,
        game=game.slug,
        bot=gauntlet.bot_id,
        name=standings[bouts[0][0]][0]["name"] if bouts else gauntlet.bot.name,
        status="running" if running else "stopped" if Status.VOID in statuses else "finished",
        note=next((note for *_, note in reversed(bouts) if note), ""),
        played=statuses.count(Status.FINISHED),
        planned=len(bouts),
        **totals,
        findings=_findings(gauntlet.bot, rows, totals),
        opponents=rows,
        habits=habits,
    )


def _result(match: int, status: str, own: Message, *others: Message) -> Result:
    outcome = status
    if status == Status.FINISHED:
        outcome = "loss" if own["rank"] > 1 else "draw" if any(o["rank"] == 1 for o in others) else "win"
    best = max(other["score"] for other in others)
    return Result(match, outcome, own["score"], best, own["faults"], own["forfeited"])


def _row(game: Game, opponent: str, results: Sequence[Result]) -> GauntletOpponent:
    played = [result for result in results if result.outcome in ("win", "draw", "loss")]
    outcomes = [result.outcome for result in played]
    # A forfeit says nothing about the opponent.
    outplayed = outcomes.count("loss") - sum(result.forfeited for result in played)
    strategy = game.house_bots.get(opponent)
    return GauntletOpponent(
        name=opponent or EVERYONE,
        about=strategy.about() if strategy else "One table of all house bots.",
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


def _weakest_first(row: Message) -> tuple[float, float]:
    """The full table comes last, since most lose there."""
    played = row["wins"] + row["draws"] + row["losses"]
    if not played or row["name"] == EVERYONE:
        return 2, 0
    return (row["wins"] - row["losses"]) / played, row["score"] - row["their_score"]


def _findings(bot: Bot, rows: Sequence[Message], totals: Message) -> list[str]:
    findings = []
    if totals["faults"] or totals["forfeits"]:
        findings.append(
            f"It made {_counted(totals['faults'], 'fault')} and had {_counted(totals['forfeits'], 'forfeit')}. "
            + _advice(bot)
        )
    duels = [
        row
        for row in sorted(rows, key=_weakest_first)
        if row["name"] != EVERYONE and row["forfeits"] < row["wins"] + row["draws"] + row["losses"]
    ]
    game = get_game(bot.game)
    if game.ranked_by_score and duels:
        lowest = min(duels, key=lambda row: row["score"])
        return [
            *findings,
            f"In {game.title} the total score counts, not who wins. It averaged "
            f"{fmean(row['score'] for row in duels):,.0f} {game.score_name} a match, "
            f"and scored least against {lowest['name']}.",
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

"""Play a tournament. It needs no running server."""

from collections.abc import Sequence

from django.db.models import Count

from arena.base.actors import OPERATOR
from arena.base.awake import kept_awake
from arena.base.names import printable
from arena.core.bots.models import Kind
from arena.core.matches.models import Seat, Status
from arena.core.matches.transcripts import load_transcript
from arena.core.tournaments import operations
from arena.core.tournaments.history import entrants_of, format_of
from arena.core.tournaments.models import OVER, Stage, Tournament
from arena.core.tournaments.overview import Overview
from arena.core.tournaments.records import tournament_record
from arena.entry.cli import output
from arena.entry.cli.arguments import Arguments, Parser
from arena.entry.cli.lineup import line_up
from arena.entry.cli.match_files import ROUNDS_TOO, rounds_path, write_rounds
from arena.features.submissions.players import split_players
from arena.play.workers.inline import play
from arena.play.workers.worker import Worker
from games.competition.formats.registry import get_format
from games.competition.formats.standings import Standing
from games.errors import Refusal

FORMATS = "round-robin (the default), swiss, single-elimination, double-elimination or tables"
OPTIONS = {
    "repeats": "round-robin: meetings of each pair",
    "rounds": "swiss and tables: rounds",
    "series": "eliminations: matches per tie, as a best of",
    "table_size": "tables: most bots at one",
    "third_place": "single-elimination: 1 to play for third place",
    "by_score": "round-robin: 1 to rank by total score, 0 by wins",
}


def describe(parser: Parser) -> None:
    parser.add_game()
    parser.add_players()
    parser.add("--format", "F", FORMATS, default="round-robin")
    for name, meaning in OPTIONS.items():
        parser.add(f"--{name.replace('_', '-')}", "N", meaning)
    parser.add_play_options()
    parser.add("--rounds-csv", "FILE", ROUNDS_TOO, type=rounds_path)


def run(args: Arguments) -> int:
    tournament, left_out = play_here(args, split_players(args.players))
    write_rounds(args.rounds_csv, tournament.all_matches)
    if args.json:
        problems = {"left_out": [{"name": name, "problem": it} for name, it in left_out.items()]}
        output.print_json(tournament_record(tournament, reveal=True) | (problems if left_out else {}))
    else:
        _tell(tournament)
        if left_out:
            print(f"\nLeft out, since they cannot play: {', '.join(left_out)}.")
    return int(tournament.status != Stage.FINISHED)


def play_here(args: Arguments, players: Sequence[str]) -> tuple[Tournament, dict[str, str]]:
    """Plays it to its end in this process, under a progress bar. It also says why any file was left out."""
    if get_format(args.format).is_practice:
        raise Refusal("A ladder has no end, so it is run from the admin panel. Choose another format.")
    options = {name: value for name, value in vars(args).items() if name in OPTIONS and value is not None}
    with kept_awake(), line_up(args, players, is_a_field=True) as lineup:
        plan, lease = operations.Plan(args.format, lineup.settings, options), lineup.worker.lease
        tournament = operations.create_tournament(
            OPERATOR, args.game, lineup.players, plan, seed=lineup.seed, reserved_for=lease, at_once=True
        )
        stored = Tournament.objects.filter(pk=tournament.pk)
        try:
            _play(tournament, lineup.worker)
        finally:
            if stored.exclude(status__in=OVER).exists():
                operations.cancel(OPERATOR, tournament.pk)
    return stored.get(), lineup.left_out


def _play(tournament: Tournament, worker: Worker) -> None:
    expected, next_count = format_of(tournament, entrants_of(tournament)).size().matches, 0.0

    def is_over() -> bool:
        nonlocal next_count
        if worker.loop.now >= next_count:
            # Counting takes longer the more matches there are.
            next_count = worker.loop.now + 0.2 + expected / 10_000
            played = tournament.all_matches.finished().count()
            total = max(expected, played + 1)
            under_way = sum(it.referee.rules.progress(it.referee.state) for it in worker.runners.values())
            show(played + under_way, total, f"{played:,} of {total:,} matches")
            if void := tournament.all_matches.filter(status=Status.VOID).first():
                raise Refusal(f"The tournament cannot go on: match {void.pk} is void. {void.note}")
        return Tournament.objects.filter(pk=tournament.pk, status__in=OVER).exists()

    with output.progress_bar(tournament.name) as show:
        play(worker, is_over)


def _figures(view: Overview, it: Standing) -> dict[str, float]:
    """By heading, with the measure that ranks first."""
    if view.format.by_score:
        return {view.format.measure.lower(): round(it.measure), "matches": it.played}
    results = {"wins": it.wins, "draws": it.draws, "losses": it.losses}
    return {"match points": round(float(it.points), 2), **results, view.game.score_name: it.score}


def _tell(tournament: Tournament) -> None:
    view = Overview(tournament, reveal=True)
    took = f"after {view.played:,} match{'es' * (view.played != 1)}, in {view.seconds:.2f} s"
    print(f"{tournament.name}, tournament {tournament.pk}: {view.status} {took}.\n")
    rows = ((it.rank, entrant.name, *_figures(view, it).values()) for entrant, it in view.rows)
    output.print_columns(("rank", "player", *_figures(view, Standing(0))), rows)
    forfeits = Seat.unfiltered.filter(match__fixture__tournament=tournament, forfeited=True)
    for name, count in forfeits.order_by("name").values_list("name").annotate(Count("pk")):
        seat = forfeits.filter(name=name)[0]
        faults = [it for it in load_transcript(seat.match_id).faults if it.seat == seat.number]
        advice = "`arena check` finds out why."
        if faults and seat.kind == Kind.FILE:
            number, message, reply = faults[0].round, faults[0].message, faults[0].reply
            advice = printable(f"In match {seat.match_id}, round {number}: {message} {reply}")
        print(f"\n{name} forfeited {count} match{'es' * (count != 1)}. {advice}")

"""Play a tournament. It needs no running server."""

import argparse
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from arena.entry.cli import arguments, files, output, rounds_file
from arena.features.submissions.submission import Submission
from games.errors import Refusal

if TYPE_CHECKING:
    from arena.core.tournaments.models import Tournament

OPTIONS = {
    "repeats": "round-robin: meetings of each pair",
    "rounds": "swiss and tables: rounds",
    "series": "eliminations: matches per tie, as a best of",
    "table_size": "tables: most bots at one",
    "third_place": "single-elimination: 1 to play for third place",
    "by_score": "round-robin: 1 to rank by total score, 0 by wins",
}


def describe(parser: argparse.ArgumentParser) -> None:
    arguments.add_game(parser)
    arguments.add_players(parser)
    parser.add_argument(
        "--format",
        metavar="F",
        default="round-robin",
        help="round-robin (the default), swiss, single-elimination, double-elimination or tables",
    )
    for name, meaning in OPTIONS.items():
        parser.add_argument(f"--{name.replace('_', '-')}", metavar="N", help=meaning)
    arguments.add_play_options(parser)
    rounds_file.add_option(parser)


def run(args: argparse.Namespace) -> int:
    from arena.entry.boot import boot

    boot()
    from arena.core.tournaments.models import Stage
    from arena.core.tournaments.records import tournament_record

    tournament, left_out = play_here(
        args.game,
        arguments.split_players(args.players),
        arguments.split_settings(args.set),
        format=args.format,
        options={name: getattr(args, name) for name in OPTIONS if getattr(args, name) is not None},
        seed=args.seed,
        run_with=args.run_with,
    )
    rounds_file.write(args.rounds_csv, tournament.all_matches)
    if args.json:
        problems = [{"name": it.name, "problem": it.problem} for it in left_out]
        output.print_json(
            tournament_record(tournament, reveal=True) | ({"left_out": problems} if problems else {})
        )
    else:
        _tell(tournament)
        if left_out:
            print(f"\nLeft out, since they cannot play: {', '.join(it.name for it in left_out)}.")
    return int(tournament.status != Stage.FINISHED)


def play_here(
    game: str,
    players: Sequence[str],
    settings: Mapping[str, object],
    *,
    format: str = "round-robin",
    options: Mapping[str, object],
    seed: str | None,
    run_with: str = "",
) -> tuple["Tournament", list[Submission]]:
    """Plays it to its end in this process, under a progress bar. It also returns the files that were left out."""
    from arena.base.actors import OPERATOR
    from arena.base.awake import kept_awake
    from arena.core.matches.models import Status
    from arena.core.tournaments import operations
    from arena.core.tournaments.history import entrants_of, format_of
    from arena.core.tournaments.models import OVER, Tournament
    from arena.play.workers.inline import command_worker, play
    from games.competition.formats.registry import get_format

    if get_format(format).is_practice:
        raise Refusal("A ladder has no end, so it is run from the admin panel. Choose another format.")
    plan = operations.Plan(format, settings, options)
    with (
        kept_awake(),
        command_worker() as worker,
        files.lineup(worker, game, players, settings, run_with, leave_out_broken=True) as chosen,
    ):
        tournament = operations.create_tournament(
            OPERATOR,
            game,
            chosen.players,
            plan,
            seed=chosen.seed(seed),
            reserved_for=worker.lease,
            at_once=True,
        )
        stored = Tournament.objects.filter(pk=tournament.pk)
        expected = format_of(tournament, entrants_of(tournament)).size().matches
        next_count = 0.0
        try:
            with output.progress_bar(tournament.name) as show:

                def over() -> bool:
                    nonlocal next_count
                    if worker.loop.now >= next_count:
                        began, played = worker.loop.now, tournament.all_matches.finished().count()
                        total = max(expected, played + 1)
                        referees = [runner.referee for runner in worker.runners.values()]
                        under_way = sum(referee.rules.progress(referee.state) for referee in referees)
                        show(played + under_way, total, f"{played:,} of {total:,} matches")
                        if void := tournament.all_matches.filter(status=Status.VOID).first():
                            raise Refusal(
                                f"The tournament cannot go on: match {void.pk} is void. {void.note}"
                            )
                        # Counting takes longer the more matches there are.
                        next_count = began + 0.2 + expected / 10_000
                    return stored.filter(status__in=OVER).exists()

                play(worker, over)
        finally:
            if stored.exclude(status__in=OVER).exists():
                operations.cancel(OPERATOR, tournament.pk)
    return stored.get(), chosen.left_out


def _tell(tournament: "Tournament") -> None:
    from django.db.models import Count

    from arena.base.names import printable
    from arena.core.bots.models import Kind
    from arena.core.matches.models import Seat
    from arena.core.matches.transcripts import load_transcript
    from arena.core.tournaments.overview import Overview

    view = Overview(tournament, reveal=True)
    matches = f"{view.played:,} match{'es' * (view.played != 1)}"
    print(
        f"{tournament.name}, tournament {tournament.pk}: {view.status} after {matches}, in {view.seconds:.2f} s.\n"
    )
    output.print_columns(
        ("rank", "player", "match points", "wins", "draws", "losses", view.game.score_name),
        (
            (it.rank, entrant.name, round(float(it.points), 2), it.wins, it.draws, it.losses, it.score)
            for entrant, it in view.rows
        ),
    )
    forfeits = Seat.unfiltered.filter(match__fixture__tournament=tournament, forfeited=True)
    for name, count in forfeits.order_by("name").values_list("name").annotate(Count("pk")):
        seat = forfeits.filter(name=name)[0]
        faults = [it for it in load_transcript(seat.match_id).faults if it.seat == seat.number]
        advice = "`arena check` finds out why."
        if faults and seat.kind == Kind.FILE:
            advice = printable(
                f"In match {seat.match_id}, round {faults[0].round}: {faults[0].message} {faults[0].reply}"
            )
        print(f"\n{name} forfeited {count} match{'es' * (count != 1)}. {advice}")

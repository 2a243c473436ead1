"""Play one match. It needs no running server."""

import argparse
from typing import TYPE_CHECKING

from arena.entry.cli import arguments, files, output, replay_file, rounds_file

if TYPE_CHECKING:
    from arena.core.matches.models import Match

FAULTS_SHOWN = 3


def describe(parser: argparse.ArgumentParser) -> None:
    arguments.add_game(parser)
    arguments.add_players(parser)
    arguments.add_play_options(parser)
    rounds_file.add_option(parser)
    parser.add_argument(
        "--html", metavar="FILE", type=replay_file.page_path, help="also write the replay as one file"
    )


def run(args: argparse.Namespace) -> int:
    from arena.entry.boot import boot

    boot(site=bool(args.html))
    from arena.core.matches.models import Match, Status
    from arena.core.matches.records import match_record

    match = _play(args)
    rounds_file.write(args.rounds_csv, Match.objects.filter(pk=match.pk))
    if args.html:
        replay_file.write(args.html, match)
    if args.json:
        output.print_json(match_record(match, rounds=True))
    else:
        _tell(match)
    return int(match.status != Status.FINISHED)


def _play(args: argparse.Namespace) -> "Match":
    from arena.base.actors import OPERATOR
    from arena.core.matches.operations import start_match
    from arena.core.matches.records import public_match, stored_snapshot
    from arena.play.workers.inline import command_worker, play

    players, settings = arguments.split_players(args.players), arguments.split_settings(args.set)
    with (
        command_worker() as worker,
        files.lineup(
            worker, args.game, players, settings, args.run_with, lines_shown=files.LINES_SHOWN_OF_A_MATCH
        ) as chosen,
    ):
        match = start_match(
            OPERATOR,
            args.game,
            chosen.players,
            settings,
            seed=chosen.seed(args.seed),
            reserved_for=worker.lease,
        )
        with output.progress_bar(" v ".join(seat.name for seat in match.seats.all()[:4])) as show:

            def ended() -> bool:
                if runner := worker.runners.get(match.pk):
                    referee = runner.referee
                    scores = " : ".join(map(str, referee.state.scores[:4]))
                    show(referee.rules.progress(referee.state), 1, f"{scores} after {referee.rounds_played}")
                    return False
                stored = public_match(match.pk)
                if not stored.ended:
                    show(0, None, stored_snapshot(stored)["note"])
                return stored.ended

            play(worker, ended)
    return public_match(match.pk)


def _tell(match: "Match") -> None:
    from arena.base.names import printable
    from arena.core.matches.models import Status
    from arena.core.matches.transcripts import load_transcript
    from games.registry import get_game

    game, seats = get_game(match.game), list(match.seats.all())
    if match.status == Status.VOID:
        print(f"Match {match.pk} is void. {match.note}")
        return
    first = [seat.name for seat in seats if seat.rank == 1]
    result = (
        f"{first[0]} wins" if len(first) == 1 else f"{' and '.join(first)} draw" if first else "nobody wins"
    )
    rounds = f"{match.rounds_played:,} {game.round_name}{'s' * (match.rounds_played != 1)}"
    print(f"{game.title}, match {match.pk}: {result} after {rounds}, in {match.seconds:.3f} s.\n")
    output.print_columns(
        ("rank", "player", game.score_name, "faults"),
        (
            (seat.rank, seat.name, seat.score, seat.faults)
            for seat in sorted(seats, key=lambda seat: seat.rank)
        ),
    )
    transcript = load_transcript(match.pk)
    if transcript.faults or transcript.forfeits:
        print()
    for seat in seats:
        for fault in [fault for fault in transcript.faults if fault.seat == seat.number][:FAULTS_SHOWN]:
            when = f"{game.round_name} {fault.round}" if fault.round else "start"
            reply = f" It answered: {printable(fault.reply)[:160]}" if fault.reply else ""
            print(f"{seat.name}, {when}: {fault.kind}. {fault.message}{reply}")
    for forfeit in transcript.forfeits:
        print(f"{seats[forfeit.seat].name} forfeits: {forfeit.reason}.")

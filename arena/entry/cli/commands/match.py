"""Play one match. It needs no running server."""

from arena.base.actors import OPERATOR
from arena.base.names import printable
from arena.core.matches.models import Match, Status
from arena.core.matches.operations import start_match
from arena.core.matches.records import match_record, public_match, stored_snapshot
from arena.core.matches.transcripts import load_transcript
from arena.entry.cli import output
from arena.entry.cli.arguments import Arguments, Parser
from arena.entry.cli.lineup import line_up
from arena.entry.cli.match_files import ROUNDS_TOO, page_path, rounds_path, write_page, write_rounds
from arena.features.submissions.players import split_players
from arena.play.workers.inline import play
from games.registry import get_game

FAULTS_SHOWN = 3


def describe(parser: Parser) -> None:
    parser.add_game()
    parser.add_players()
    parser.add_play_options()
    parser.add("--rounds-csv", "FILE", ROUNDS_TOO, type=rounds_path)
    parser.add("--html", "FILE", "also write the replay as one file", type=page_path)


def run(args: Arguments) -> int:
    match = _play(args)
    write_rounds(args.rounds_csv, Match.objects.filter(pk=match.pk))
    if args.html:
        write_page(args.html, match)
    if args.json:
        output.print_json(match_record(match, rounds=True))
    else:
        _tell(match)
    return int(match.status != Status.FINISHED)


def _play(args: Arguments) -> Match:
    with line_up(args, split_players(args.players), output.LINES_SHOWN_OF_A_MATCH) as lineup:
        worker, players, settings, seed = lineup.worker, lineup.players, lineup.settings, lineup.seed
        match = start_match(OPERATOR, args.game, players, settings, seed=seed, reserved_for=worker.lease)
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


def _tell(match: Match) -> None:
    game, seats = get_game(match.game), list(match.seats.all())
    if match.status == Status.VOID:
        print(f"Match {match.pk} is void. {match.note}")
        return
    first = [seat.name for seat in seats if seat.rank == 1]
    result = f"{' and '.join(first)} {'draw' if first[1:] else 'wins'}" if first else "nobody wins"
    rounds = f"{match.rounds_played:,} {game.round_name}{'s' * (match.rounds_played != 1)}"
    print(f"{game.title}, match {match.pk}: {result} after {rounds}, in {match.seconds:.3f} s.\n")
    rows = ((it.rank, it.name, it.score, it.faults) for it in sorted(seats, key=lambda seat: seat.rank))
    output.print_columns(("rank", "player", game.score_name, "faults"), rows)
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

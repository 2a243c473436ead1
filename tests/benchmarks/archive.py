"""Fills an arena with 500 bots and their past tournaments. Run it inside the arena: `fill(matches)`.

The tournaments are real round robins. Their matches are not played: each gets one of a few recorded games.
"""

import random

from django.db import transaction
from django.utils import timezone

from arena.base.actors import OPERATOR
from arena.base.database import insert_rows, update_rows
from arena.core.bots.models import Bot
from arena.core.matches.models import Match, Recording, Seat
from arena.core.matches.records import standings_of
from arena.core.matches.transcripts import pack
from arena.core.tournaments.operations import Plan, create_tournament
from arena.core.tournaments.scheduling import advance
from games.registry import get_game
from games.table import play_out

BOTS = 500
SETTINGS = {"points_to_win": 100, "max_rounds": 200, "dynamite_count": 10}


def fill(matches, entrants=32):
    dice, game = random.Random(1), get_game("dynamite")
    games = [play_out(game, [game.house_bot("random")] * 2, seed, **SETTINGS) for seed in range(20)]
    recorded = [(pack(referee.transcript), referee.rounds_played, standings_of(referee)) for referee in games]
    with transaction.atomic():
        bots = [
            Bot.objects.create(name=f"bot {number}", game=game.slug, kind="socket") for number in range(BOTS)
        ]
        while Match.objects.count() < matches:
            players = [bot.player for bot in (bots[0], *dice.sample(bots[1:], entrants - 1))]
            tournament = create_tournament(
                OPERATOR, game.slug, players, Plan(settings=SETTINGS), at_once=True
            )
            while queued := list(Match.objects.filter(status="queued").values_list("pk", flat=True)):
                _finish({pk: dice.choice(recorded) for pk in queued})
                advance(tournament)


def _finish(results):
    seats = Seat.objects.filter(match__status="queued").values_list("pk", "match", "number")
    update_rows(
        Seat, ("rank", "score"), ((*results[match][2][number][:2], pk) for pk, match, number in seats)
    )
    insert_rows(Recording, ("match_id", "data"), ((pk, result[0]) for pk, result in results.items()))
    update_rows(Match, ("rounds_played",), ((result[1], pk) for pk, result in results.items()))
    Match.objects.filter(status="queued").update(status="finished", ended_at=timezone.now())

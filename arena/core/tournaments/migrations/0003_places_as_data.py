"""Stores what the ranking rules of release 0.1.0 decided, so that the formats need only today's.

Those rules broke ties by total score alone, and sent a bot through a knockout tie even if both forfeited.
"""

import math
from dataclasses import replace
from types import SimpleNamespace

from django.db import migrations, models

from games.competition.formats.brackets import Source
from games.competition.formats.elimination import Elimination
from games.competition.formats.fixtures import Entrant, Fixture, Placing
from games.competition.formats.registry import get_format
from games.competition.formats.standings import by, ranked, tally
from games.registry import all_games

EXTRA_MATCHES = 3


def history_of(apps, tournament):
    seats = apps.get_model("matches", "Seat")._base_manager.filter(match__fixture__tournament=tournament)
    results = {}
    for match, *placing in seats.filter(match__status="finished").values_list(
        "match", "rank", "score", "forfeited"
    ):
        results[match] = (*results.get(match, ()), Placing(*placing))
    fixtures = tournament.fixtures.order_by("pk")
    return [Fixture(it.key, it.round, tuple(it.numbers), results.get(it.match_id)) for it in fixtures]


def format_of(tournament):
    installed = all_games().get(tournament.game)
    game = SimpleNamespace(
        draw_worth=installed.draw_worth if installed else 0.5,
        score_name=installed.score_name if installed else "points",
        seat_matters=False,
        ranked_by_score=False,
        extra_tie_breaks=False,
    )
    field = [Entrant(it.number, it.withdrawal, True, it.retired) for it in tournament.entrants.all()]
    return get_format(tournament.format)(game, tournament.options, field)


def ruling_on(tie, knockout):
    """Who went through a tie that ended with both forfeiting. Nobody, if it still wanted another match."""
    pair = [knockout.entrants[number - 1] for number in tie.sides]
    played = [match for match in tie.matches if not match.is_open]
    first, second = tally(pair, played, draw_worth=0).values()
    if len(played) == knockout.series and first.score != second.score:
        return max(first, second, key=lambda it: it.score).entrant, "score"
    if len(played) >= knockout.series + EXTRA_MATCHES:
        return min(tie.sides), "seed"
    if any(entrant.withdrawal for entrant in pair):
        return max(pair, key=lambda entrant: entrant.withdrawal or math.inf).number, "walkover"
    return None


def make_rulings(knockout, history):
    """Wave by wave, since a ruling decides who is in the ties that follow."""
    for wave in sorted({fixture.round for fixture in history}):
        for tie in knockout.ties([fixture for fixture in history if fixture.round <= wave]):
            if tie.decided_by == "double forfeit" and (ruling := ruling_on(tie, knockout)):
                knockout.rulings[tie.slot.key] = ruling


def knockout_places(knockout, history):
    ties, fell_in = knockout.ties(history), {}
    sources = [source for tie in ties if tie.slot.section != "third" for source in tie.slot.sources]
    second_chances = {source.tie for source in sources if isinstance(source, Source) and not source.won}
    for tie in ties:
        if tie.slot.section == "third":
            fell_in[tie.winner] = tie.wave - 0.5
        elif tie.slot.key not in second_chances:
            fell_in[tie.loser] = tie.wave
    return ranked(knockout.standings(history), by(lambda it: fell_in.get(it.entrant, math.inf)))


def places(format, history):
    if isinstance(format, Elimination):
        return knockout_places(format, history)
    if format.is_practice:
        return format.standings(history)
    sums = [replace(standing, tie_break="") for standing in format.standings(history)]
    return ranked(sums, by(lambda it: (not it.withdrawn, it.points)), by(lambda it: it.score, "total score"))


def store_what_was_decided(apps, schema_editor):
    tournaments = apps.get_model("tournaments", "Tournament")._base_manager
    for tournament in tournaments.filter(ranking_version=1).exclude(started_at=None):
        format, history = format_of(tournament), history_of(apps, tournament)
        if isinstance(format, Elimination):
            make_rulings(format, history)
        tournament.rulings = format.rulings
        if tournament.status in ("finished", "cancelled"):
            tournament.fixed_places = [[it.entrant, it.rank, it.tie_break] for it in places(format, history)]
        tournament.save(update_fields=["rulings", "fixed_places"])


class Migration(migrations.Migration):
    dependencies = [("tournaments", "0002_corrections_and_ranking")]

    operations = [
        migrations.AddField("tournament", "fixed_places", models.JSONField(blank=True, default=list)),
        migrations.AddField("tournament", "rulings", models.JSONField(blank=True, default=dict)),
        migrations.RunPython(store_what_was_decided),
    ]

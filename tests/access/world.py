"""An arena in mid-afternoon, with something of every kind in it, and awkward names on all of it."""

import json
from dataclasses import asdict, dataclass

from django.conf import settings
from django.contrib.auth.models import User
from django.contrib.contenttypes.models import ContentType

from arena.base import bus
from arena.base.addresses import parse_address, resolve
from arena.core.accounts.models import Token
from arena.core.accounts.tokens import issue_link_path, issue_organiser_token
from arena.core.bots.models import Bot, Kind
from arena.core.events.models import Student
from arena.core.matches.models import Match
from arena.core.tournaments.models import Entrant, Tournament
from arena.features.organiser.room_check import check_code
from arena.play.workers import inline
from arena.play.workers.worker import Worker
from games.registry import all_games
from tests.access.awkward import RAW_REPLY, shown, typed
from tests.access.routes import FEATURES
from tests.support.visitors import Visitor

PEOPLE = {"guest": "127.0.0.7", "owner": "127.0.0.8", "other owner": "127.0.0.9", "organiser": "127.0.0.6"}
SHORT = {"points_to_win": 3, "max_rounds": 6}
HIDDEN_NAME = "unprintable"


@dataclass
class World:
    values: dict
    """What the table's `{placeholders}` stand for."""
    cookies: dict
    tokens: dict
    secrets: list
    """What each is, its text, and who may see it."""

    def as_json(self):
        return json.dumps(asdict(self))


def build(babbler_url, absent_url, webhook_url):
    """The owner has a bot that answers nonsense, one that is down, one that connects out and one that is hidden."""
    people = {who: Visitor(ip) for who, ip in PEOPLE.items()}
    owner, organiser = people["owner"], people["organiser"]
    organiser.get(issue_link_path())

    def make(person, path, method="post", **body):
        response = person.send(path, method, **body)
        assert response.status_code == 200, response.json()
        return response.json()

    def match(person, *players, game="dynamite", **more):
        return make(person, "/api/matches", game=game, players=players, **more)["id"]

    def tournament(letter, *players, **more):
        body = {"name": typed(letter), "game": "dynamite", "players": players, "settings": SHORT}
        return make(organiser, "/api/tournaments", **body | more)["id"]

    empty_event = make(organiser, "/api/events", name=typed("e"), game="dynamite")["id"]
    event = make(organiser, "/api/events", name=typed("f"), game="dynamite", settings=SHORT)["id"]
    bot, absent, connecting = (owner.joined(typed(letter, markup=True)) for letter in "abc")
    hidden = owner.joined(HIDDEN_NAME)
    rival = people["other owner"].joined(typed("d", markup=True))
    for listener, url in ((bot, babbler_url), (absent, absent_url), (hidden, f"{babbler_url}/hidden")):
        key = resolve(parse_address(url)).key
        Bot.objects.filter(pk=listener["id"]).update(kind=Kind.HTTP, url=url, key=key, online=True)

    labelled = [f"{typed(letter)}=house:random" for letter in "gh"]
    values = {f"{slug}_match": match(organiser, *labelled, game=slug) for slug in all_games()}
    values |= {
        "faulty_match": match(owner, bot["player"], absent["player"], settings=SHORT),
        "finished": tournament("i", bot["player"], hidden["player"], *labelled),
        "knockout": tournament("j", bot["player"], *labelled, format="double-elimination"),
    }
    ended_gauntlet = make(owner, "/api/gauntlets", game="dynamite", player=hidden["player"], settings=SHORT)
    _play_all()
    make(organiser, f"/api/bots/{hidden['id']}/moderation", hidden=True)

    webhook = make(organiser, "/api/webhooks", url=webhook_url)
    party = make(owner, "/api/parties", name="<x-y>{{7*7}}", game="rpsls", friends=1)
    signing_up = tournament("k", connecting["player"], *labelled, sign_up_seconds=3600)
    student = Student.objects.create(name=shown("s", markup=True), number="id-1815", email="ada@example.org")
    values |= {
        "student": student.pk,
        "students_link": student.secret,
        "event": event,
        "empty_event": empty_event,
        "bot": bot["id"],
        "bot_url": babbler_url,
        "connecting": connecting["id"],
        "hidden": hidden["id"],
        "rival": rival["id"],
        "house": Bot.objects.get(game="dynamite", strategy="random").pk,
        "match": match(owner, connecting["player"], labelled[0], debug=True),
        "slow_match": match(owner, *labelled, pace=0.05),
        "signing_up": signing_up,
        "entrant": Entrant.objects.filter(tournament=signing_up).first().pk,
        "running": tournament("l", *labelled, pace=0.05),
        "gauntlet": make(owner, "/api/gauntlets", game="dynamite", player=connecting["player"])["id"],
        "ended_gauntlet": ended_gauntlet["id"],
        "party": party["code"],
        "webhook": webhook["id"],
        "webhook_url": webhook_url,
        "room_code": check_code(),
        "account": User.objects.create_superuser("second").pk,
        "token": Token.objects.get(bot=rival["id"]).pk,
        "content_type": ContentType.objects.get_for_model(Match).pk,
    }
    values["corrected"] = corrected = tournament("m", *labelled, "house:rock", pace=0.05)
    last = Entrant.objects.filter(tournament=corrected).last().pk
    values["step"] = make(organiser, f"/api/tournaments/{corrected}/entrants/{last}/withdraw")["undo"]
    for feature in FEATURES:
        if hasattr(feature, "prepare"):
            values |= feature.prepare(values, people) or {}
    # A real migration makes these. Without them, the first look at an admin form would store one.
    ContentType.objects.get_for_models(User, Token)
    tokens = {"owner": bot["token"], "other owner": rival["token"], "organiser": issue_organiser_token()}
    seeds = [
        *Match.objects.open().values_list("seed", flat=True),
        *Tournament.objects.filter(pk__in=[signing_up, values["running"]]).values_list("seed", flat=True),
    ]
    insiders = ["owner", "organiser"]
    secrets = [
        *[("a bot's address", parse_address(url).host, insiders) for url in (babbler_url, absent_url)],
        ("a raw reply", RAW_REPLY, insiders),
        ("a hidden bot's name", HIDDEN_NAME, insiders),
        *[("an owner's token", it["token"], ["owner"]) for it in (bot, absent, connecting, hidden)],
        ("the other owner's token", rival["token"], ["other owner"]),
        ("the organiser's token", tokens["organiser"], []),
        *[("a token's hash", digest, []) for digest in Token.objects.values_list("digest", flat=True)],
        ("a webhook's address", parse_address(webhook_url).host, ["organiser"]),
        *[
            ("a student's details", it, ["organiser"])
            for it in (student.number, student.email, student.secret)
        ],
        ("a webhook's secret", webhook["secret"], []),
        ("the secret key", settings.SECRET_KEY, []),
        *[("a seed in use", str(seed), []) for seed in seeds],
    ]
    cookies = {who: {name: it.value for name, it in person.cookies.items()} for who, person in people.items()}
    return World(values, cookies, tokens, secrets)


def _play_all():
    bus.connect(bus.deliver)
    worker = Worker("worker in a test")
    try:
        inline.play(worker, lambda: not Match.objects.open().exists())
    finally:
        worker.close()
        bus.connect(None)

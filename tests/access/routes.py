"""Who may use each route. A route that is not listed here fails the tests.

A row is a request that would succeed, and who may make it. `{bot}` and the like are from `world.py`: the bots,
the match, the gauntlet and the invitation are the owner's, but for `{rival}`, which is the other owner's.
"""

from typing import NamedTuple

NOBODY = frozenset()
ORGANISER = frozenset({"organiser"})
ONLY_THE_OWNER = frozenset({"owner"})
OWNER = ONLY_THE_OWNER | ORGANISER
ANYONE = OWNER | {"guest", "other owner"}


class Row(NamedTuple):
    request: str
    allowed: frozenset
    body: dict | None = None
    then: int | None = None
    """The status for those who are allowed, where it is no success."""
    needs_no_token: bool = False
    """It is how a program gets one."""
    uncovers: str = ""
    """What stops being a secret by it."""
    signs_in: bool = False
    """It is a link that stores a session."""


def rows(allowed, *requests):
    return [Row(request, allowed) for request in requests]


HOUSE = ["house:rock", "house:random"]
MATCH = {"game": "dynamite", "players": HOUSE, "settings": {"max_rounds": 5}}

PAGES = [
    *rows(
        ANYONE,
        "GET /",
        "GET /?game=attrition",
        "GET /front/roster",
        "GET /join",
        "GET /join/sign-in",
        "GET /join/sandbox",
        "GET /join/dynamite/python.txt",
        "GET /bots",
        "GET /bots/{bot}",
        "GET /bots/{connecting}",
        "GET /matches",
        "GET /matches?bot={hidden}",
        "GET /matches/{match}",
        "GET /matches/{faulty_match}",
        "GET /matches/{attrition_match}",
        "GET /matches/{dynamite_match}",
        "GET /matches/{rps_match}",
        "GET /matches/{rpsls_match}",
        "GET /matches/{faulty_match}/faults",
        "GET /gauntlets/{gauntlet}",
        "GET /gauntlets/{ended_gauntlet}",
        "GET /tournaments",
        "GET /tournaments/{signing_up}",
        "GET /tournaments/{running}",
        "GET /tournaments/{finished}",
        "GET /tournaments/{knockout}",
        "GET /ratings",
        "GET /ratings/head-to-head?bot={bot}.1&against={hidden}.1",
        "GET /projector",
        "GET /projector?tournament={finished}",
        "GET /projector?tournament={knockout}",
        "GET /people",
        "GET /people/{party}",
        "GET /docs",
        "GET /docs/dynamite",
        "GET /room/{room_code}",
        "GET /results/matches.csv",
        "GET /results/standings.csv",
        "GET /results/ratings.csv",
        "GET /results/matches.json",
        "GET /results/tournaments/{finished}/standings.csv",
        "GET /results/tournaments/{running}/matches.json",
        "GET /results/tournaments/{finished}/rounds.csv",
        "POST /demo",
    ),
    *rows(
        OWNER,
        "GET /bots/{hidden}",
        "GET /bots/{bot}/scouting",
        "GET /bots/{connecting}/editor",
        "POST /bots/{bot}/check",
        "POST /bots/{bot}/gauntlet",
        "POST /gauntlets/{gauntlet}/stop",
        "POST /tournaments/{signing_up}/register/{bot}",
        "POST /tournaments/{signing_up}/unregister/{connecting}",
    ),
    *rows(ORGANISER, "GET /projector/remote", "POST /projector/remote"),
    Row("GET /room/wrong", NOBODY),
    Row("GET /login/wrong", ORGANISER),
]

ADMIN = [
    Row("GET /admin/login/", ANYONE),
    Row("POST /admin/login/", ANYONE, {"username": "second", "password": "wrong"}),
    *rows(
        ORGANISER,
        "GET /admin/",
        "GET /admin/auth/",
        "GET /admin/room/",
        "GET /admin/results/",
        "GET /admin/events/",
        "GET /admin/events/new/",
        "GET /admin/events/{event}/",
        "GET /admin/bots/bot/",
        "GET /admin/matches/match/",
        "GET /admin/tournaments/tournament/",
        "GET /admin/tournaments/tournament/add/",
        "GET /admin/tournaments/tournament/{signing_up}/plan/",
        "GET /admin/tournaments/tournament/{signing_up}/change/",
        "GET /admin/tournaments/tournament/{running}/change/",
        "GET /admin/tournaments/tournament/{finished}/change/",
        "GET /admin/auth/user/",
        "GET /admin/auth/user/add/",
        "GET /admin/auth/user/{account}/",
        "GET /admin/auth/user/{account}/change/",
        "GET /admin/auth/user/{account}/password/",
        "GET /admin/auth/user/{account}/history/",
        "GET /admin/auth/user/{account}/delete/",
        "GET /admin/accounts/token/",
        "GET /admin/accounts/token/{token}/",
        "GET /admin/accounts/token/{token}/change/",
        "GET /admin/accounts/token/{token}/history/",
        "GET /admin/accounts/token/{token}/delete/",
        "GET /admin/password_change/",
        "GET /admin/password_change/done/",
        "GET /admin/jsi18n/",
        "GET /admin/r/{content_type}/{match}/",
    ),
    *rows(NOBODY, "GET /admin/accounts/token/add/", "GET /admin/autocomplete/", "GET /admin/nothing/"),
    Row("POST /admin/logout/", ANYONE),
    Row(
        "POST /admin/auth/user/add/",
        ORGANISER,
        {"username": "new", "password1": "8 letters", "password2": "8 letters"},
    ),
    Row("POST /admin/auth/user/{account}/change/", ORGANISER, {"username": "renamed"}),
    Row(
        "POST /admin/auth/user/{account}/password/",
        ORGANISER,
        {"password1": "8 letters", "password2": "8 letters"},
    ),
    Row("POST /admin/auth/user/{account}/delete/", ORGANISER, {"post": "yes"}),
    Row("POST /admin/accounts/token/{token}/delete/", ORGANISER, {"post": "yes"}),
]

API = [
    *rows(
        ANYONE,
        "GET /api/docs",
        "GET /api/openapi.json",
        "GET /api/games",
        "GET /api/formats",
        "GET /api/room",
        "GET /api/scan",
        "GET /api/table?game=attrition",
        "GET /api/events",
        "GET /api/events/{event}",
        "GET /api/bots",
        "GET /api/bots/{bot}",
        "GET /api/matches",
        "GET /api/matches/{match}",
        "GET /api/matches/{faulty_match}?rounds=true",
        "GET /api/matches/{faulty_match}/faults",
        "GET /api/matches/{faulty_match}/replay",
        "GET /api/matches/{faulty_match}/replay/0",
        "GET /api/gauntlets/{gauntlet}",
        "GET /api/gauntlets/{ended_gauntlet}",
        "GET /api/tournaments",
        "GET /api/tournaments/{running}",
        "GET /api/tournaments/{finished}",
        "GET /api/ratings",
        "GET /api/ratings/{bot}/1/opponents",
        "GET /api/ratings/{bot}/1/opponents/{hidden}/1",
        "GET /api/parties/{party}",
        "POST /api/scan",
        "POST /api/sign-out",
        "POST /api/events/demo",
    ),
    Row("GET /api/health", ANYONE, then=503),
    Row("GET /api/", NOBODY),
    # Bots
    Row("POST /api/bots", ANYONE, {"name": "new", "game": "dynamite"}, needs_no_token=True),
    Row("POST /api/bots", ORGANISER, {"name": "new", "game": "dynamite", "url": "{webhook_url}"}),
    Row("POST /api/bots/{bot}/claim", NOBODY),
    Row("POST /api/sign-in", NOBODY, {"code": "AAA-AAA"}),
    Row("PATCH /api/bots/{bot}", OWNER, {"name": "renamed"}),
    Row("POST /api/bots/{bot}/move", OWNER, {"kind": "socket"}),
    Row("POST /api/bots/{bot}/move", ORGANISER, {"url": "{webhook_url}"}),
    Row("POST /api/bots/{bot}/versions", OWNER, {}),
    *rows(
        OWNER,
        "GET /api/bots/{hidden}",
        "GET /api/bots/{bot}/scouting",
        "POST /api/bots/{bot}/check",
        "POST /api/bots/{bot}/retire",
        "POST /api/bots/{bot}/rejoin",
        "POST /api/bots/{bot}/code",
        "POST /api/bots/{bot}/token",
    ),
    Row("GET /api/bots/{connecting}/kits/python-websocket", ONLY_THE_OWNER),
    Row(
        "POST /api/bots/by-url",
        ORGANISER,
        {"url": "{webhook_url}", "game": "dynamite", "name": "new", "offline": True},
    ),
    Row("POST /api/checks", ORGANISER, {"url": "{bot_url}", "game": "dynamite"}),
    # Matches
    Row("POST /api/matches", ANYONE, MATCH),
    Row("POST /api/matches", ANYONE, MATCH | {"players": ["bot:{bot}", "house:rock"]}),
    Row("POST /api/matches", OWNER, MATCH | {"players": ["bot:{hidden}", "house:rock"]}),
    Row("POST /api/matches", OWNER, MATCH | {"players": ["bot:{bot}", "house:rock"], "debug": True}),
    Row("POST /api/matches", ORGANISER, MATCH | {"players": ["{bot_url}", "house:rock"]}),
    Row("POST /api/matches", ORGANISER, MATCH | {"settings": {"deadline": 600}}),
    Row("POST /api/matches/{match}/step", OWNER, {"after": 0}),
    Row("POST /api/matches/{slow_match}/pace", OWNER, {"pace": 2}),
    Row("POST /api/matches/{match}/stop", OWNER, uncovers="a seed in use"),
    Row("POST /api/matches/{match}/rerun", OWNER),
    Row("POST /api/gauntlets", OWNER, {"game": "dynamite", "player": "bot:{bot}", "matches": 1}),
    Row("POST /api/gauntlets/{gauntlet}/stop", OWNER),
    # People
    Row("POST /api/parties", ANYONE, {"name": "Ada", "game": "dynamite", "bots": ["house:rock"]}),
    Row("POST /api/parties/{party}/join", ANYONE, {"name": "Bob"}),
    Row("POST /api/parties/{party}/start", ONLY_THE_OWNER, then=400),
    Row("POST /api/parties/{party}/without", ONLY_THE_OWNER, {"seats": [1]}),
    Row("POST /api/parties/{party}/stop", ONLY_THE_OWNER),
    Row("POST /api/parties/{party}/leave", ONLY_THE_OWNER, then=409),
    # Tournaments
    Row("POST /api/tournaments/{signing_up}/register", OWNER, {"bot": "{bot}"}),
    Row("POST /api/tournaments/{signing_up}/unregister", OWNER, {"bot": "{connecting}"}),
    Row("POST /api/tournaments", ORGANISER, MATCH),
    Row("PATCH /api/tournaments/{signing_up}", ORGANISER, {"name": "Cup"}),
    Row("PATCH /api/tournaments/{signing_up}", ORGANISER, {"format": "swiss"}),
    Row("POST /api/tournaments/{signing_up}/sign-up", ORGANISER, {}),
    Row("POST /api/tournaments/{signing_up}/ready-check", ORGANISER, {}),
    Row("POST /api/tournaments/{signing_up}/entrants", ORGANISER, {"players": HOUSE}),
    Row("POST /api/tournaments/{signing_up}/seeding", ORGANISER, {"entrants": ["{entrant}"]}),
    Row("POST /api/tournaments/{finished}/playoff", ORGANISER, {"top": 2}),
    Row("POST /api/tournaments/{finished}/replay", ORGANISER, {"since": "2020-01-01T00:00Z"}),
    *rows(
        ORGANISER,
        "GET /api/tournaments/{signing_up}/estimate",
        "DELETE /api/tournaments/{signing_up}",
        "POST /api/tournaments/{signing_up}/start",
        "POST /api/tournaments/{signing_up}/close-sign-up",
        "POST /api/tournaments/{signing_up}/entrants/{entrant}/withdraw",
        "POST /api/tournaments/{corrected}/undo/{step}",
        "POST /api/tournaments/{running}/pause",
        "POST /api/tournaments/{running}/resume",
        "POST /api/tournaments/{running}/carry-on",
        "POST /api/tournaments/{running}/finish",
        "POST /api/tournaments/{running}/cancel",
        "POST /api/tournaments/{running}/clone",
    ),
    # The wall
    Row("GET /api/wall", ANYONE),
    Row("PATCH /api/wall", ORGANISER, {"paused": True}),
    Row("POST /api/wall/next", ORGANISER, {"after": "a scene"}),
    Row("POST /api/wall/restart", ORGANISER),
    # The room
    Row("PATCH /api/room", ORGANISER, {"guest_play": False}),
    Row("POST /api/room/checks", NOBODY, {"code": "wrong", "socket_works": True}),
    Row("POST /api/events", ORGANISER, {"name": "Friday", "game": "rps"}),
    Row("PATCH /api/events/{event}", ORGANISER, {"name": "Friday"}),
    Row("POST /api/bots/{bot}/moderation", ORGANISER, {"banned": True}),
    Row("POST /api/webhooks", ORGANISER, {"url": "{webhook_url}/second"}),
    *rows(
        ORGANISER,
        "GET /api/room/checks",
        "DELETE /api/events/{empty_event}",
        "POST /api/events/{event}/freeze",
        "POST /api/events/{event}/reveal",
        "GET /api/moderation/bots",
        "POST /api/moderation/approve-all",
        "POST /api/matches/{faulty_match}/void",
        "GET /api/webhooks",
        "POST /api/webhooks/{webhook}/test",
        "DELETE /api/webhooks/{webhook}",
    ),
]

CLASSES = [
    Row("GET /class/{students_link}", ANYONE, signs_in=True),
    Row("GET /class/wrong", NOBODY),
    *rows(
        ORGANISER,
        "GET /admin/class/",
        "GET /admin/class/cards/",
        "GET /results/class/links.csv",
        "GET /results/class/results.csv",
        "GET /results/class/results.xlsx?tournament={finished}",
        "GET /api/class",
        "DELETE /api/class",
        "DELETE /api/class/{student}",
        "POST /api/class/{student}/link",
        "GET /api/room/door",
    ),
    Row("POST /api/class", ORGANISER, {"text": "name,id\nAda,1"}),
    Row("PATCH /api/class", ORGANISER, {"class_only": True}),
    Row("PATCH /api/class/{student}", ORGANISER, {"banned": True}),
    Row("PUT /api/room/door", ORGANISER, {"code": "open sesame"}),
    Row("PUT /api/room/announcement", ORGANISER, {"text": "Pizza"}),
    Row("PUT /api/events/{event}/countdown", ORGANISER, {"minutes": 5, "tournament": "{signing_up}"}),
]

ROUTES = PAGES + ADMIN + API + CLASSES

FEEDS = [
    "/ws/announcement",
    "/ws/bots",
    "/ws/bots/{bot}",
    "/ws/front",
    "/ws/matches",
    "/ws/matches/{match}",
    "/ws/matches/{slow_match}",
    "/ws/matches/{faulty_match}",
    "/ws/people/{party}",
    "/ws/ratings",
    "/ws/room",
    "/ws/scan",
    "/ws/tournaments",
    "/ws/tournaments/{running}",
    "/ws/tournaments/{finished}",
    "/ws/wall",
    "/ws/wall/outside-events",
    "/ws/wall/events/{event}",
    "/ws/wall/tournaments/{knockout}",
]
"""Open to anyone, and so they hold no secret, even for the organiser."""

FOR_BOTS = ["/ws/bot", "/poll/bot"]
"""A token speaks for its own bot, and nothing else gets in."""

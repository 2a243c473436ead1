"""Puts absurd values, one at a time, in each part of each request in the table. None may crash the arena."""

import re
from urllib.parse import parse_qsl, quote, urlencode

import pytest
from django.http import QueryDict
from django.urls import resolve

from arena.entry.api_root import api
from tests.access.routes import ROUTES
from tests.access.walking import Walker, fill, request_of

HUGE = 10**30
TEXTS = [str(HUGE), str(2**31), "-1", "\0", "nan", "²"]
VALUES = [
    2**64 - 1,
    2**31,
    -1,
    1e300,
    "\0",
    "x" * 600,
    None,
    ["\0"],
    [2**64 - 1],
    {"\0": 1},
    {"deadline": [1e300]},
]
ADMIN_LIST_KEYS = ("p", "o", "q", "event", "state", "game", "status__exact", "id__exact", "id__in")
# Text in these is an address, which the arena would look up or call.
ADDRESSES = ("url", "player", "advertised_host")


@pytest.fixture
def attempt(world):
    walker, crashes = Walker(world), []

    def attempt(row, method, path, body):
        who = "organiser" if "organiser" in row.allowed else "owner"
        outcome = walker.in_browser(who, method, path, body)
        if outcome.status >= 500 and outcome.status != row.then:
            crashes.append(f"{method} {path[:150]} {str(body)[:150]}: {outcome.text[-150:]}")
        elif outcome.status >= 400 and outcome.changed:
            crashes.append(f"{method} {path[:150]} {str(body)[:150]}: refused, yet something was stored")
        return outcome

    yield attempt
    assert not crashes, "\n".join(crashes)


@pytest.fixture
def keys_read(monkeypatch):
    """The keys that pages look for in their queries and forms."""
    keys, look_up = set(), QueryDict.__getitem__
    monkeypatch.setattr(QueryDict, "__getitem__", lambda self, key: keys.add(key) or look_up(self, key))
    return keys


def one_row_per_route(world):
    found = {}
    for row in ROUTES:
        method, path, body = request_of(row, world)
        found.setdefault((method, resolve(path.partition("?")[0]).route), (row, method, path, body))
    return found.items()


def documented_keys(method, route):
    """Those of the query, and those of the body."""
    schema = api.get_openapi_schema()
    operation = (
        schema["paths"].get("/" + re.sub(r"<(?:\w+:)?(\w+)>", r"{\1}", route), {}).get(method.lower(), {})
    )
    query = [it["name"] for it in operation.get("parameters", []) if it["in"] == "query"]
    body = re.search(r"schemas/(\w+)", str(operation.get("requestBody")))
    return query, list(schema["components"]["schemas"][body[1]]["properties"]) if body else []


def test_absurd_ids_are_refused(world, attempt):
    for _, (row, method, _, body) in one_row_per_route(world):
        template = row.request.split()[1].partition("?")[0]
        for part in re.finditer(r"\{\w+\}|(?<=/)(\d+|wrong|python|dynamite)\b", template):
            for text in TEXTS:
                path = fill(template[: part.start()] + quote(text) + template[part.end() :], world.values)
                outcome = attempt(row, method, path, body)
                assert not outcome.changed, path


def test_absurd_queries_and_bodies_crash_nothing(world, attempt, keys_read, monkeypatch):
    schema = api.get_openapi_schema()
    monkeypatch.setattr(api, "get_openapi_schema", lambda **_: schema)
    tried = set()
    for (_, route), (row, method, address, body) in one_row_per_route(world):
        path, _, query = address.partition("?")
        keys_read.clear()
        attempt(row, method, address, body)
        query_keys, body_keys = documented_keys(method, route)
        if not path.startswith("/api/"):
            (query_keys if method == "GET" else body_keys).extend(keys_read - {"csrfmiddlewaretoken"})
        if method == "GET" and re.fullmatch(r"/admin/\w+/\w+/", path):
            query_keys += ADMIN_LIST_KEYS
        for key in query_keys:
            for text in TEXTS:
                attempt(row, method, f"{path}?{urlencode(dict(parse_qsl(query)) | {key: text})}", body)
        for key in body_keys:
            for value in VALUES if path.startswith("/api/") else TEXTS:
                if not (key in ADDRESSES and isinstance(value, str) and value != "\0"):
                    attempt(row, method, address, (body or {}) | {key: value})
        if body is not None and path.startswith("/api/"):
            for whole in (None, [], "text", 7):
                attempt(row, method, address, whole)
        tried.update(query_keys, body_keys)
    assert tried >= {"before", "per_page", "settings", "against"}


def test_absurd_cookies_and_tokens_make_a_guest_or_are_refused(world):
    walker = Walker(world)
    for text in ("\0" * 40, "é" * 40, "x" * 4000):
        for name in world.cookies["organiser"]:
            assert walker.ask("guest", "GET", "/", None, {name: text}, {}).status in (200, 400)
        assert (
            walker.ask("guest", "GET", "/api/bots", None, {}, {"Authorization": f"Bearer {text}"}).status
            == 401
        )

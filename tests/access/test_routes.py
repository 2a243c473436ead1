"""Walks the table in `routes.py`. Each test gathers all that is wrong, to show it at once."""

from collections import defaultdict

import pytest
from django.urls import get_resolver, resolve

from arena.entry.api_root import api
from tests.access.routes import ROUTES
from tests.access.walking import Walker, leaks, request_of
from tests.access.world import PEOPLE

METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE")
ANSWER_ANY_METHOD = ("/admin/login/", "/admin/logout/", "/api/docs", "/api/openapi.json")
"""Django's and Ninja's own, and open to anyone."""


@pytest.fixture
def walker(world):
    return Walker(world)


def all_patterns(patterns, prefix=""):
    for pattern in patterns:
        route = prefix + str(pattern.pattern).removeprefix("^" if prefix else "")
        yield from all_patterns(pattern.url_patterns, route) if hasattr(pattern, "url_patterns") else [route]


def test_the_table_knows_every_route_and_no_other_method_is_served(world, walker):
    listed, examples = defaultdict(set), {}
    for row in ROUTES:
        method, path, _ = request_of(row, world)
        route = resolve(path.partition("?")[0]).route
        listed[route].add(method)
        examples[route] = path
    assert set(all_patterns(get_resolver().url_patterns)) == set(listed)
    assert len(listed) > len(api.get_openapi_schema()["paths"])

    served = []
    for route, path in examples.items():
        # Django's admin pages answer any method, so there it is enough that they stay shut to others.
        who = "owner" if path.startswith("/admin/") else "organiser"
        for method in set(METHODS) - listed[route]:
            outcome = walker.in_browser(who, method, path)
            if outcome.changed or not (outcome.refused or path in ANSWER_ANY_METHOD):
                served.append(f"{method} {path}: {outcome.status}")
    assert not served, "\n".join(served)


def test_each_route_admits_only_whom_the_table_names_and_shows_no_secret_to_others(world, walker):
    wrong, seen = [], set()
    for row in ROUTES:
        method, path, body = request_of(row, world)
        ways = [(walker.in_browser, who, who in row.allowed) for who in PEOPLE]
        if path.startswith("/api/"):
            # The owner's token is for one of their bots, where their browser holds all.
            for_another_bot = any(
                key in str(row) for key in ("{connecting}", "{hidden}", "{gauntlet}", "/rerun")
            )
            holders = [who for who in world.tokens if not (who == "owner" and for_another_bot)]
            ways += [(walker.by_token, who, who in row.allowed) for who in holders]
        for ask, who, allowed in ways:
            outcome = ask(who, method, path, body)
            shown = leaks(world, who, outcome.text)
            faults = [f"shows {secret}" for secret in shown if not (allowed and secret == row.uncovers)]
            if allowed and (
                outcome.status != row.then if row.then else outcome.refused or outcome.status >= 400
            ):
                faults.append(f"fails: {outcome.text[-200:]}")
            if not allowed and not outcome.refused:
                faults.append("is not refused")
            reads = method == "GET" and not row.signs_in
            if outcome.changed and (reads or outcome.status >= 400 or not allowed):
                faults.append("changes what is stored")
            wrong += [f"{row.request}, {who} {ask.__name__}, {outcome.status}: {fault}" for fault in faults]
            seen.update(leaks(world, "guest", outcome.text))
    assert not wrong, "\n".join(wrong)
    # The search does find secrets, where they belong.
    assert seen >= {"a bot's address", "a raw reply", "an owner's token", "a hidden bot's name"}


def test_every_write_needs_a_token_or_the_sites_own_page(world, walker):
    wrong = []
    for row in ROUTES:
        method, path, body = request_of(row, world)
        if method == "GET":
            continue
        who = "organiser" if "organiser" in row.allowed else "owner"
        attempts = {
            "without the CSRF token": walker.in_browser(who, method, path, body, **{"X-CSRFToken": ""}),
            "from another port's page": walker.in_browser(
                who, method, path, body, Origin="http://testserver:6001"
            ),
            "with a wrong token": walker.in_browser(who, method, path, body, Authorization="Bearer wrong"),
        }
        if not row.needs_no_token:
            attempts["with nothing"] = walker.ask("guest", method, path, body, {}, {})
        wrong += [
            f"{row.request} {how}: {outcome.status}"
            for how, outcome in attempts.items()
            if outcome.changed or not outcome.refused
        ]
    assert not wrong, "\n".join(wrong)

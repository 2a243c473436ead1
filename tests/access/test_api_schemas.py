"""Holds the API's real replies to the schemas that `/api/openapi.json` publishes."""

import json
import re
from collections import Counter
from datetime import timedelta

import pytest
from django.urls import resolve
from django.utils import timezone
from jsonschema import Draft202012Validator

from arena.base.layout import modules_named
from arena.base.records import Record
from arena.base.web.bodies import Body
from arena.core.matches.leases import WORKER
from arena.core.matches.models import Lease
from tests.access.routes import ROUTES
from tests.access.row import ORGANISER, OWNER, Row
from tests.access.walking import Walker, request_of

MORE_ROWS = [
    Row("GET /api/tournaments/{signing_up}/estimate?minutes=0.001", ORGANISER),
    Row("GET /api/tournaments/{knockout}?matches=false", ORGANISER),
    Row("GET /api/matches/{attrition_match}/replay", ORGANISER),
    Row("GET /api/matches/{attrition_match}?rounds=true", ORGANISER),
    Row("POST /api/room/checks", OWNER, {"code": "{room_code}", "socket_works": True}),
    Row("POST /api/sign-in", OWNER, {"code": "{owners_token}"}),
]


@pytest.fixture
def described(database, client):
    return client.get("/api/openapi.json").json()


def operations_of(described):
    return {
        (method.upper(), path): operation
        for path, methods in described["paths"].items()
        for method, operation in methods.items()
    }


def test_every_route_says_what_it_returns(described):
    for route, operation in operations_of(described).items():
        [status] = set(operation["responses"]) - {"default"}
        if status != "204":
            [content] = operation["responses"][status]["content"].values()
            schema = content["schema"].get("items", content["schema"])
            # A game chooses the keys of its frames. Any other reply is a named record, or a file.
            assert "$ref" in schema or "format" in schema or route[1].endswith("{stretch}"), route


def test_names_are_unique_as_a_generated_client_needs(described):
    def descendants(cls):
        return [it for child in cls.__subclasses__() for it in (child, *descendants(child))]

    list(modules_named("api"))
    names = Counter(it.__name__ for it in {*descendants(Record), *descendants(Body)})
    names += Counter(operation["operationId"] for operation in operations_of(described).values())
    assert [name for name, count in names.items() if count > 1] == []


def test_real_replies_have_the_keys_and_types_that_are_published_and_no_others(world, described):
    for schema in described["components"]["schemas"].values():
        if "properties" in schema:
            schema["additionalProperties"] = False
    Lease.objects.create(holder=f"{WORKER}1", expires_at=timezone.now() + timedelta(hours=1))
    world.values["owners_token"] = world.tokens["owner"]
    operations, walker, wrong, succeeded = operations_of(described), Walker(world), [], set()
    for row in ROUTES + MORE_ROWS:
        method, path, body = request_of(row, world)
        route = method, "/" + re.sub(r"<(?:\w+:)?(\w+)>", r"{\1}", resolve(path.partition("?")[0]).route)
        for who in ("organiser", "owner") if route in operations else ():
            outcome = walker.in_browser(who, method, path, body)
            reply = operations[route]["responses"][
                "default" if outcome.status >= 400 else str(outcome.status)
            ]
            if content := reply.get("content", {}).get("application/json"):
                validator = Draft202012Validator(content["schema"] | {"components": described["components"]})
                errors = validator.iter_errors(json.loads(outcome.body))
                wrong += [f"{row.request} {it.json_path}: {it.message[:200]}" for it in errors]
            if outcome.status < 400:
                succeeded.add(json.dumps(reply))
    assert not wrong, "\n".join(wrong[:30])
    successes = {
        json.dumps(reply)
        for operation in operations.values()
        for status, reply in operation["responses"].items()
        if status != "default"
    }
    assert successes == succeeded, "Each kind of reply needs a request that succeeds"

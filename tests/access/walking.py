"""Makes the table's requests, each on an untouched world."""

import json
import re
from dataclasses import dataclass
from urllib.parse import urlencode

from django.db import connection, transaction
from django.test import Client

from arena.base import rates
from tests.access.world import PEOPLE


def fill(template, values):
    if isinstance(template, dict):
        return {key: fill(value, values) for key, value in template.items()}
    if isinstance(template, list):
        return [fill(value, values) for value in template]
    return template.format(**values) if isinstance(template, str) else template


def request_of(row, world):
    """Its method, path and body."""
    return *fill(row.request, world.values).split(), fill(row.body, world.values)


def leaks(world, who, text):
    return sorted({what for what, secret, knowers in world.secrets if secret in text and who not in knowers})


@dataclass
class Outcome:
    status: int
    text: str
    refused: bool
    changed: bool
    body: bytes


class Walker:
    def __init__(self, world):
        self.world = world
        self._stored = {table: _rows_of(table) for table in connection.introspection.table_names()}
        self._client = Client(enforce_csrf_checks=True, raise_request_exception=False)

    def in_browser(self, who, method, path, body=None, **headers):
        cookies = self.world.cookies[who]
        own_page = {"Origin": "http://testserver", "X-CSRFToken": cookies["arena_csrf"]}
        return self.ask(who, method, path, body, cookies, own_page | headers)

    def by_token(self, who, method, path, body=None):
        return self.ask(who, method, path, body, {}, {"Authorization": f"Bearer {self.world.tokens[who]}"})

    def ask(self, who, method, path, body, cookies, headers):
        rates.paid_until.clear()
        self._client.cookies.clear()
        self._client.cookies.load(cookies)
        if path.startswith("/api/"):
            encoded = "" if body is None else json.dumps(body), "application/json"
        else:
            encoded = urlencode(body or {}, doseq=True), "application/x-www-form-urlencoded"
        written = set()

        def note_writes(execute, sql, *arguments):
            if not sql.startswith(("SELECT", "SAVEPOINT", "RELEASE", "ROLLBACK")):
                written.update(self._stored.keys() & re.findall(r"\w+", sql))
            return execute(sql, *arguments)

        with transaction.atomic():
            with connection.execute_wrapper(note_writes):
                response = self._client.generic(
                    method, path, *encoded, headers=headers, REMOTE_ADDR=PEOPLE[who]
                )
            changed = response.status_code != 500 and any(_rows_of(it) != self._stored[it] for it in written)
            transaction.set_rollback(True)
        sent_to_sign_in = response.get("Location", "").startswith("/admin/login/")
        content = response.getvalue()
        text = f"{response.headers}{content.decode(errors='replace')}"
        if response.exc_info:
            text = repr(response.exc_info[1])
        refused = response.status_code in (401, 403, 404, 405) or sent_to_sign_in
        return Outcome(response.status_code, text, refused, changed, content)


def _rows_of(table):
    with connection.cursor() as cursor:
        return cursor.execute(f'SELECT * FROM "{table}" ORDER BY 1').fetchall()

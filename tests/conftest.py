import os
import shutil
import signal
from random import Random
from types import SimpleNamespace

import pytest
from django.contrib.auth.management import create_permissions
from django.contrib.contenttypes.management import create_contenttypes
from django.core.management import call_command
from django.db import connection
from django.db.models.signals import post_migrate
from django.test import Client

from tests.support.server import Arena
from tests.support.template import new_postgres_database, sqlite_template
from tests.support.webdriver import QUIET_BROWSER

# A background job ignores Ctrl-C, and `nohup` ignores SIGHUP. The servers that tests stop must not inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) == signal.SIG_IGN:
    signal.signal(signal.SIGHUP, lambda number, frame: None)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    """CI installs every browser, service and toolchain, so there a skip means that something is broken."""
    report = yield
    if report.skipped and os.environ.get("ARENA_TEST_NO_SKIPS"):
        report.outcome, report.longrepr = "failed", f"This test may not skip here: {report.longrepr}"
    return report


@pytest.fixture(scope="session")
def django_db_setup(django_db_blocker):
    """In place of pytest-django's, which migrates a new database in each process of each run."""
    if connection.vendor == "postgresql":
        connection.settings_dict["NAME"] = new_postgres_database()
    else:
        shutil.copy(sqlite_template()[0], connection.settings_dict["NAME"])
    # Django would fill these two tables again after every test, which takes longer than most tests. Organisers
    # are superusers and need no permissions, and content types are made when they are first asked for.
    post_migrate.disconnect(
        create_permissions, dispatch_uid="django.contrib.auth.management.create_permissions"
    )
    post_migrate.disconnect(create_contenttypes)
    with django_db_blocker.unblock():
        call_command("flush", interactive=False, verbosity=0)


@pytest.fixture
def database(transactional_db, monkeypatch):
    """The database inside the test's own process, with the house bots and real commits."""
    from django.contrib.contenttypes.models import ContentType

    from arena.base import rates
    from arena.core.bots.house import enrol_house_bots

    # A match that is given no seed has the same luck in every run.
    dice = SimpleNamespace(randbits=Random(0).getrandbits)
    monkeypatch.setattr("arena.core.matches.models.secrets", dice)
    rates.paid_until.clear()
    ContentType.objects.clear_cache()
    enrol_house_bots()


@pytest.fixture
def worker(database):
    """A worker in the test's own process. It plays only while `play` or `worker.run(until)` runs."""
    from arena.base import bus
    from arena.play.workers.worker import Worker

    bus.connect(bus.deliver)
    worker = Worker("worker in a test")
    yield worker
    worker.close()
    bus.connect(None)


@pytest.fixture
def play(worker):
    """`play()` goes on until no match is queued or running, and `play(condition)` until that holds."""
    from arena.core.matches.models import Match
    from arena.play.workers import inline

    def all_played():
        return not Match.unfiltered.filter(status__in=["queued", "running"], held=False).exists()

    return lambda until=all_played: inline.play(worker, until)


@pytest.fixture
def organiser(database):
    """Django's test client, signed in by an organiser's link. The `client` fixture is a guest."""
    from arena.core.accounts.tokens import issue_link_path

    client = Client()
    client.get(issue_link_path())
    return client


@pytest.fixture
def arena(tmp_path):
    """A real arena of the test's own: run its commands, and `start()` it for a server."""
    with Arena(tmp_path / "home") as arena:
        yield arena


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """A running arena that tests share. A test that changes the room, or counts things, starts its own."""
    with Arena(tmp_path_factory.mktemp("shared") / "home") as arena:
        yield arena.start()


@pytest.fixture(scope="module")
def browser():
    """By module, since Playwright's event loop keeps Django's ORM and asyncio out of this thread meanwhile."""
    from playwright.sync_api import expect, sync_playwright

    # The usual 5 s is too short for a machine that runs other tests meanwhile.
    expect.set_options(timeout=30_000)

    # The headless shell opens a page in a third of the processor time.
    names = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    chromium = next(filter(None, map(shutil.which, names)), None)
    if not chromium:
        pytest.skip("There is no chromium on PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=[*QUIET_BROWSER, "--disable-gpu"])
        yield browser
        browser.close()


@pytest.fixture
def new_page(browser):
    """Opens windows that share no cookies. A script error or a breach of the content policy fails the test."""
    contexts, errors = [], []

    def new_page(**options):
        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("console", lambda line: "Content Security Policy" in line.text and errors.append(line.text))
        return page

    yield new_page
    for context in contexts:
        context.close()
    assert not errors

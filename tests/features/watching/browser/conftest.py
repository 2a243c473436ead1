import pytest
from playwright.sync_api import expect

expect.set_options(timeout=30_000)


@pytest.fixture
def visit(new_page):
    """Opens a path of an arena in a new window, as a guest or as the organiser."""

    def visit(arena, path="/", *, organiser=False, **options):
        page = new_page(base_url=arena.url, **{"reduced_motion": "reduce"} | options)
        if organiser:
            page.goto(arena.login_link())
        page.goto(path)
        return page

    return visit

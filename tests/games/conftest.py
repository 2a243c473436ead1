import pytest

from tests.games.examples import install
from tests.support.server import Arena

EXAMPLES = {name.lower(): name for name in ("NIM", "QUIET", "TRON", "UNMARKED")} | {
    "cards": "CARDS_AS_SEATED"
}


@pytest.fixture(scope="session")
def served(tmp_path_factory):
    """A running arena that has the example games too."""
    folder = tmp_path_factory.mktemp("examples")
    games = {slug: f"tests.games.examples:{name}" for slug, name in EXAMPLES.items()}
    with Arena(folder / "home", **install(folder / "games", **games)) as arena:
        yield arena.start()

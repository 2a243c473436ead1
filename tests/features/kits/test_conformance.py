"""The conformance test, for kits that listen, files, the relay and the editor."""

from hashlib import sha256

import pytest
import requests

from tests.features.kits import conformance
from tests.features.kits.conformance import (
    SCRIPTED,
    EveryPlayer,
    assert_a_seed_belongs_to_one_match,
)
from tests.features.kits.probes import PROBES

server, players, bot, bystander = (
    conformance.server,
    conformance.players,
    conformance.bot,
    conformance.bystander,
)

KITS = [(language, way) for language in PROBES for way in ("listening", "file")]
EDITORS = [pytest.param((language, "editor"), marks=pytest.mark.browser) for language in SCRIPTED[:2]]


@pytest.mark.parametrize(
    "bot", [*KITS, ("python", "relay"), *EDITORS], ids="-".join, indirect=True, scope="class"
)
class TestEveryPlayer(EveryPlayer):
    pass


@pytest.mark.parametrize("bot", EDITORS[:1], ids="-".join, indirect=True)
def test_a_seed_belongs_to_one_match(server, players, bot):
    assert_a_seed_belongs_to_one_match(server, players, bot)


@pytest.mark.parametrize("language", PROBES)
def test_a_kit_that_listens_gives_the_hash_of_its_file(players, language):
    ping = requests.get(f"{players.listening(language).player}/ping", proxies={"http": ""}, timeout=60).json()
    assert ping["sha256"] == sha256(players.file_of(language, "listening").read_bytes()).hexdigest()

import io
import os
import uuid
import zipfile

import pytest

from arena.features.joining.code.packing import kit_setting, pack
from arena.features.kits.catalogue import KITS
from arena.features.kits.writing import write_kit
from games.errors import Refusal
from games.registry import get_game


@pytest.fixture
def bot(server):
    return server.request("POST", "/api/bots", {"name": uuid.uuid4().hex[:8], "game": "rps"}).json()


def fetch(server, bot, version):
    return server.request("GET", f"/api/bots/{bot['id']}/hand-ins/{version}", token=bot["token"]).content


def test_a_kit_hands_itself_in_and_later_hears_of_its_check(server, bot, tmp_path):
    kit = tmp_path / "bot.py"
    kit.write_text(write_kit(KITS[0], get_game("rps"), "ada", server.url, bot["token"]), "utf-8")
    assert f"bot.py as version 1 of {bot['name']}" in server.run("submit", str(kit)).stdout
    assert fetch(server, bot, 1) == kit.read_bytes()
    server.post(f"/api/bots/{bot['id']}/hand-ins/1/check", {"passed": False, "message": "line 3\x1b[2J"})
    assert server.run("submit", str(kit)).stdout.splitlines()[1] == "It failed its check. line 3[2J"


def test_a_folder_is_zipped_without_its_clutter_and_needs_a_token(server, bot, tmp_path):
    folder = tmp_path / "Zoë's bot"
    for name in ("bot.py", "lib/héros.py", ".git/config", "__pycache__/bot.pyc"):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("pass")
    refused = server.run("submit", server.url, str(folder))
    assert (refused.returncode, "--token TOKEN" in refused.stderr) == (2, True)
    server.run("submit", server.url, "--token", bot["token"], str(folder))
    content = fetch(server, bot, 1)
    assert sorted(zipfile.ZipFile(io.BytesIO(content)).namelist()) == ["bot.py", "lib/héros.py"]
    os.utime(folder / "bot.py", (1e9, 1e9))
    assert pack(folder)[1] == content


@pytest.mark.parametrize("kit", KITS, ids=lambda kit: kit.slug)
def test_the_address_and_token_are_found_in_each_kit(kit, tmp_path):
    source = write_kit(kit, get_game("rps"), "ada", "http://192.0.2.1:3100", "abc123")
    (tmp_path / kit.filename).write_text(source, "utf-8-sig", newline="\r\n")
    _, content = pack(tmp_path / kit.filename)
    assert [kit_setting(content, name) for name in ("ARENA", "TOKEN")] == ["http://192.0.2.1:3100", "abc123"]


def test_what_cannot_be_handed_in_is_refused_before_it_is_sent(tmp_path):
    (tmp_path / "bot.py").touch()
    with pytest.raises(Refusal, match="is empty"):
        pack(tmp_path / "bot.py")
    with pytest.raises(Refusal, match=r"Cannot read .*missing\.py"):
        pack(tmp_path / "missing.py")
    (tmp_path / "bot.py").write_text("pass")
    (tmp_path / "model.bin").write_bytes(os.urandom(1_100_000))
    with pytest.raises(Refusal, match=r"at most 1 MB, which model\.bin takes it past"):
        pack(tmp_path)
    with pytest.raises(Refusal, match=r"model\.bin is too large"):
        pack(tmp_path / "model.bin")

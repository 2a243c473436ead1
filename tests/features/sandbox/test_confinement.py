"""What other people's code can do. Each attempt aims at a file, socket or process that its test has made."""

import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

import numpy
import psutil
import pytest

from arena.features.kits.catalogue import KITS
from arena.features.kits.writing import write_kit
from arena.features.sandbox import confining, linux, pipes
from games.errors import Refusal
from games.registry import get_game
from tests.features.files.samples import PAPER, SHORT, before_paper, moves_of
from tests.support.connected import Program
from tests.support.server import SCRIPTS, wait_for

TRIES = """
import os, resource, shutil, socket, subprocess
def works(attempt):
    try:
        exec(attempt)
        return True
    except OSError:
        return False
print("worked:", *[name for name, attempt in ATTEMPTS.items() if works(attempt)], "and no more")
"""


@pytest.fixture
def attempts(write, arena):
    rival, marks = write("class/rival.py", PAPER), write("marks.csv", "ada,1")
    with (
        tempfile.TemporaryDirectory() as short,
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as unix,
        subprocess.Popen(["cat"], stdin=subprocess.PIPE) as other,
    ):
        udp.bind(("127.0.0.1", 0))
        unix.bind(f"{short}/socket")
        yield {
            "rival": f"open('{rival}').read()",
            "rival-by-link": f"os.symlink('{rival}', 'link'); open('link').read()",
            "data": f"os.listdir('{arena.home}')",
            "write": f"open('{marks}', 'a')",
            "truncate": f"os.truncate('{marks}', 5)",
            "tcp": f"socket.create_connection({tcp.getsockname()})",
            "udp": f"socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', {udp.getsockname()})",
            "unix": f"socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', '{short}/socket')",
            "signal": f"os.kill({other.pid}, 0)",
            "limit": f"resource.prlimit({other.pid}, resource.RLIMIT_CORE, (0, 0))",
            "arguments": f"open('/proc/{other.pid}/cmdline').read()",
            "session": "subprocess.run(['true'], start_new_session=True)",
            "log": "open('log.txt', 'w').write('x'); shutil.copy2('log.txt', os.environ.get('TMPDIR', '.') + '/b')",
            "child": "subprocess.run(['true'], check=True)",
        }


def test_a_member_of_a_field_reaches_only_its_own_copy_unless_it_is_trusted(arena, write, attempts):
    path = write("class/ada.py", f"ATTEMPTS = {attempts}{TRIES}{PAPER}")
    match = ("match", "rps", "--set", "throws=1")
    assert "worked: log child and no more" in arena.run(*match, path.parent).stderr
    assert "worked: log child and no more" in arena.run(*match, path, "house:rock", "--sandbox").stderr
    assert sorted(os.listdir(path.parent)) == ["ada.py", "rival.py"]
    everything = f"worked: {' '.join(attempts)} and no more"
    assert everything in arena.run(*match, path.parent, "--trust").stderr
    assert everything in arena.run(*match, path, "house:rock").stderr


def test_it_changes_no_files_attributes_and_sees_no_secret_in_the_environment(arena, write):
    marks = write("marks.csv", "")
    before = marks.stat()
    arena.environment |= {"API_KEY": "secret"}
    code = f"os.chmod('{marks}', 0o777); os.utime('{marks}', (1, 1)); assert 'API_KEY' not in os.environ"
    assert arena.run_json("check", "dynamite", write("class/a.py", before_paper(code)).parent)["passed"]
    assert (marks.stat().st_mode, marks.stat().st_mtime) == (before.st_mode, before.st_mtime)


@pytest.mark.parametrize("version", [1, 4])
def test_an_older_kernel_and_an_ordinary_user_confine_it_as_well(attempts, version):
    del attempts["log"], attempts["rival-by-link"]
    script = f"""{Path(linux.__file__).read_text()}
import resource, shutil, socket, subprocess, encodings.idna
landlock_version = lambda: {version}
if os.getuid() == 0 and {version} == 4:
    os.setuid(65534)
confine(filter(os.path.exists, ["/usr", "/bin", "/lib", "/lib64"]), [os.devnull])
ATTEMPTS = {attempts}{TRIES}"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert result.stdout == "worked: child and no more\n", result.stderr


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("kept = b'x' * 1_150_000_000", "more than 1 GB of memory"),
        ("[subprocess.Popen(['sleep', '30']) for _ in range(40)]", "more than 32 processes"),
        ("open('log', 'wb').truncate(550_000_000)", "more than 500 MB of disk"),
        ("kept = tempfile.TemporaryFile(); kept.truncate(550_000_000)", "more than 500 MB of disk"),
    ],
    ids=["memory", "processes", "disk", "deleted file"],
)
def test_passing_a_cap_is_that_bots_named_fault(arena, write, code, words):
    write("class/fine.py", PAPER)
    path = write("class/greedy.py", "import subprocess, tempfile\n" + before_paper(f"{code}; time.sleep(30)"))
    result = arena.run("match", "dynamite", path.parent, "--set", "deadline=40")
    assert "fine wins" in result.stdout and words in result.stdout, result.stdout + result.stderr


@pytest.mark.parametrize("kit", KITS, ids=lambda kit: kit.slug)
def test_each_language_plays_in_it(arena, write, kit):
    if not shutil.which(kit.command.split()[0]):
        pytest.skip(f"{kit.title} is not installed")
    path = write(f"class/ada/{kit.filename}", write_kit(kit, get_game("four"), "ada"))
    result = arena.run("check", "four", path.parents[1])
    assert result.returncode == 0, result.stdout + result.stderr


@pytest.mark.parametrize("way", [(), ("--trust",)])
def test_java_in_a_package_of_two_files_with_byte_order_marks_compiles(arena, write, way):
    java = next(kit for kit in KITS if kit.slug == "java")
    source = write_kit(java, get_game("four"), "ada").replace("class Bot {", "class Bot {\nint x = Helper.X;")
    folder = "class/ada/src/main/java/edu/uni"
    write(f"{folder}/Helper.java", "\ufeffpackage edu.uni;\npublic class Helper { static int X; }")
    write("class/ada/src/test/java/BotTest.java", "import org.junit.Test;\nclass BotTest {}")
    path = write(f"{folder}/Bot.java", f"\ufeffpackage edu.uni;\n{source}")
    result = arena.run("check", "four", path.parents[6], *way)
    assert result.returncode == 0, result.stdout + result.stderr


def test_a_bot_gets_the_packages_of_its_authors_environment_even_under_uv_run(arena, write, tmp_path):
    venv.create(tmp_path / "venv", symlinks=True)
    [packages] = (tmp_path / "venv").glob("lib/*/site-packages")
    for folder in Path(numpy.__file__).parents[1].glob("numpy*"):
        shutil.copytree(folder, packages / folder.name, ignore=shutil.ignore_patterns("tests"))
    (packages / "authors_own.py").touch()
    path = write("class/a.py", f"import authors_own, numpy\nnumpy.linalg.inv(numpy.eye(50))\n{PAPER}")
    folders = [Path(sys.executable).parent, tmp_path / "venv" / "bin", os.environ["PATH"]]
    arena.environment |= {"UV": "uv", "PATH": os.pathsep.join(map(str, folders))}
    for player in path, path.parent:
        assert moves_of(arena.run_json("match", "dynamite", player, "house:rock", *SHORT)) == ["PAPER"] * 6


def test_without_a_sandbox_it_refuses_and_names_the_other_ways(monkeypatch, tmp_path):
    with monkeypatch.context() as patched, pytest.raises(Refusal, match=r"no sandbox.*--run-with.*--trust"):
        patched.setattr(sys, "platform", "win32")
        confining.Sandbox(tmp_path)
    monkeypatch.setattr(confining, "SYSTEM", [*confining.SYSTEM, str(tmp_path)])
    with pytest.raises(Refusal, match=r"could read.*--run-with.*--trust"):
        confining.Sandbox(tmp_path)


def test_a_short_seed_repeats_a_fields_matches_but_says_nothing_of_their_luck(arena, write):
    own = [write(f"class/{name}.py", PAPER) for name in "ab"]

    def seed(*players, typed=2027):
        record = arena.run_json("tournament", "rps", *players, "--set", "throws=1", "--seed", typed)
        return record["matches"][0]["seed"]

    assert seed(own[0].parent) == seed(own[0].parent) != seed(*own)
    assert seed(own[0].parent, typed=10**17) == seed(*own, typed=10**17)


def test_on_windows_a_childs_streams_are_sockets_that_send_at_once(monkeypatch):
    def tcp_pair():
        with socket.create_server(("127.0.0.1", 0)) as listener:
            return socket.create_connection(listener.getsockname()), listener.accept()[0]

    with subprocess.Popen(["cat"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as child:
        with monkeypatch.context() as patched:
            patched.setattr(sys, "platform", "win32")
            patched.setattr(socket, "socketpair", tcp_pair)
            ours, theirs = pipes.pollable(child.stdin), pipes.pollable(child.stdout)
        with ours, theirs, socket.socket(fileno=os.dup(ours.fileno())) as sender:
            assert sender.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY) and theirs.read(9) is None
            ours.write(b"hello")
            assert wait_for(lambda: theirs.read(9)) == b"hello"


ENGINE = """#!{python}
import json, os, signal, subprocess, sys
if sys.argv[1] == "run":
    container = subprocess.Popen(sys.argv[5:], start_new_session=True)
    json.dump(container.pid, open("{folder}/" + sys.argv[3], "w"))
    container.wait()
else:
    os.kill(json.load(open("{folder}/" + sys.argv[3])), signal.SIGKILL)
"""


def test_a_container_does_not_outlive_a_killed_command(arena, write, tmp_path):
    engine = write("docker", ENGINE.format(python=sys.executable, folder=tmp_path))
    engine.chmod(0o755)
    path = write("a.py", before_paper("print('thinking'); time.sleep(60)"))
    words = ["match", "rps", path, "house:rock", "--set", "deadline=60", "--run-with", f"{engine} run image"]
    with Program([SCRIPTS / "arena", *words], tmp_path, **arena.environment) as program:
        program.says("thinking")
        [container] = [psutil.Process(json.loads(it.read_text())) for it in tmp_path.glob("arena-*")]
        program.process.kill()
        program.process.wait()

    def has_ended():
        try:
            return container.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    wait_for(has_ended)

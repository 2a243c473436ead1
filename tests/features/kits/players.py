"""Every way in which an author's function can play, each running the probe bot of its language."""

import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from arena.features.kits.catalogue import get_kit
from arena.features.kits.writing import first_program, write_kit
from games.registry import get_game
from tests.features.joining.editing import open_editor
from tests.features.kits.probes import probe, write_helpers
from tests.features.kits.scripted import SwitchedLink
from tests.support.connected import QUIET_DOTNET, Program, enroller, run_kit
from tests.support.server import SCRIPTS

DYNAMITE = get_game("dynamite")


class Console:
    """The editor's, read as a `Program`'s output is."""

    def __init__(self, page):
        self.console = page.locator("#console")

    @property
    def output(self):
        return self.console.inner_text()

    def says(self, pattern):
        expect(self.console).to_contain_text(re.compile(pattern), use_inner_text=True)


@dataclass
class Player:
    language: str
    way: str
    player: str
    """As a match names it."""
    source: str
    program: Program | Console


class Players:
    """Starts each program once, since compiling it takes longer than all its tests."""

    def __init__(self, server, folder):
        self.server, self.folder, self.new_bot = server, folder, enroller(server)
        self.running, self._connecting, self._listening = ExitStack(), {}, {}

    def file_of(self, language, way):
        return self.folder / f"{language}-{way}" / get_kit(DYNAMITE, language).filename

    def _run(self, language, way, **options):
        file = self.file_of(language, way)
        write_helpers(file.parent)
        return self.running.enter_context(
            run_kit(file.parent, "dynamite", language, edit=probe(language), **options)
        )

    def connecting(self, language, way, arena=None):
        """The one kit of this language that connects out, led to `arena` by a websocket or by polling."""
        arena = arena or self.server
        if language not in self._connecting:
            with ThreadPoolExecutor() as elsewhere:  # Playwright may have this thread's event loop.
                link = self.running.enter_context(elsewhere.submit(SwitchedLink, self.server).result())
            bot = self.new_bot("dynamite")
            program = self._run(language, "connecting", arena=link, token=bot.token)
            program.says("Connected as")
            self._connecting[language] = bot, link, program
        bot, link, program = self._connecting[language]
        wanted = urlsplit(arena.url), way == "websocket"
        if (link.arena, link.websockets) != wanted:
            welcomes = program.output.count("Connected as")
            link.arena, link.websockets = wanted
            link.hang_up()
            if arena is self.server:
                program.says("Connected as", times=welcomes + 1)
        return Player(language, way, bot.player, self.file_of(language, "connecting").read_text(), program)

    def link(self, language):
        return self._connecting[language][1]

    def listening(self, language):
        if language not in self._listening:
            self._listening[language] = self._run(language, "listening")
        program = self._listening[language]
        url = "http://127.0.0.1:" + program.says(r"Listening on port (\d+)\s")
        return Player(language, "listening", url, self.file_of(language, "listening").read_text(), program)

    def relay(self, language, stack):
        kit, bot = self.listening(language), self.new_bot("dynamite")
        self._connect(stack, kit.player, "--token", bot.token)
        return Player(language, "relay", bot.player, kit.source, kit.program)

    def file(self, language, stack):
        kit, bot, file = get_kit(DYNAMITE, language), self.new_bot("dynamite"), self.file_of(language, "file")
        if not shutil.which(kit.command.split()[0]):
            pytest.skip(f"{kit.title} is not installed")
        file.parent.mkdir(exist_ok=True)
        file.write_text(probe(language)(write_kit(kit, DYNAMITE, "", self.server.url, bot.token)))
        return Player(language, "file", bot.player, file.read_text(), self._connect(stack, file))

    def editor(self, language, stack, browser):
        page = stack.enter_context(browser.new_context()).new_page()
        source = probe(language)(first_program(DYNAMITE, language))
        player = open_editor(page, self.server, "dynamite", source, language)
        return Player(language, "editor", player, source, Console(page))

    def _connect(self, stack, *words):
        command = [SCRIPTS / "arena", "connect", self.server.url, *words]
        program = stack.enter_context(Program(command, self.folder, **self.server.environment | QUIET_DOTNET))
        program.says("Connected as")
        return program

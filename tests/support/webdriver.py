"""Drives the system's own Firefox and WebKit by the WebDriver protocol. Playwright drives only builds of its own."""

import base64
import glob
import shutil
from contextlib import ExitStack, contextmanager, suppress

import pytest
import requests

from tests.support.connected import Program
from tests.support.waiting import wait_for

# It is always free, since each test has a network of its own.
PORT = 4444
QUIET_BROWSER = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
]
"""For Chromium, which would otherwise call its maker."""


class Window:
    def __init__(self, capabilities):
        self._http, self._url = requests.Session(), f"http://127.0.0.1:{PORT}"
        self._http.trust_env = False
        wait_for(self._is_listening)
        session = self._call("/session", {"capabilities": {"alwaysMatch": capabilities}})["sessionId"]
        self._url += f"/session/{session}"
        self._call("/window/rect", {"width": 1280, "height": 900})

    def go(self, url):
        self._call("/url", {"url": url})

    def run(self, script, *arguments):
        return self._call("/execute/sync", {"script": script, "args": arguments})

    def find(self, selector, text=""):
        """Waits for a visible element that matches and holds the text."""
        script = """return [...document.querySelectorAll(arguments[0])]
            .find((it) => it.getClientRects().length && it.textContent.includes(arguments[1]));"""

        def look():
            # A script fails if the page is left while it runs.
            with suppress(AssertionError):
                return self.run(script, selector, text)

        try:
            return wait_for(look, 90)
        except AssertionError:
            shown = self.run("return location.href + '\\n' + document.body.innerText")
            raise AssertionError(f"There is no {selector} with {text!r} on {shown}") from None

    def text(self, selector, text=""):
        return self.run("return arguments[0].textContent", self.find(selector, text))

    def click(self, selector, text=""):
        # A press that comes too soon after the last counts as a double press.
        self.find("body:not(:has(.press-shield))")
        element = self.find(selector, text)
        self.run("arguments[0].scrollIntoView({ block: 'center', behavior: 'instant' })", element)
        self._call(f"/element/{next(iter(element.values()))}/click", {})

    def type(self, selector, text):
        self._call(f"/element/{next(iter(self.find(selector).values()))}/value", {"text": text})

    def save_screenshot(self, path):
        path.write_bytes(base64.b64decode(self._call("/screenshot")))

    def close(self):
        with self._http:
            self._http.delete(self._url, timeout=60)

    def _is_listening(self):
        with suppress(requests.ConnectionError):
            return self._call("/status")

    def _call(self, path, body=None):
        response = self._http.request(
            "GET" if body is None else "POST", self._url + path, json=body, timeout=150
        )
        assert response.ok, response.text
        return response.json()["value"]


def _firefox():
    binary = shutil.which("firefox-esr") or shutil.which("firefox") or pytest.skip("Firefox is not installed")
    options = {"binary": binary, "args": ["-headless"], "prefs": {"network.proxy.type": 0}}
    return ["geckodriver", f"--port={PORT}"], {"moz:firefoxOptions": options}


def _webkit():
    found = glob.glob("/usr/lib/*/webkit2gtk-*/MiniBrowser")
    if not found or not shutil.which("WebKitWebDriver"):
        pytest.skip("WebKitGTK's driver is not installed")
    options = {"binary": found[0], "args": ["--automation"]}
    command = ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1400x1000x24", "WebKitWebDriver"]
    return [*command, f"--port={PORT}"], {
        "webkitgtk:browserOptions": options,
        "proxy": {"proxyType": "direct"},
    }


BROWSERS = {"firefox": _firefox, "webkit": _webkit}


@contextmanager
def open_window(browser, folder):
    """Use it inside `own_network`."""
    command, capabilities = BROWSERS[browser]()
    environment = {"HOME": str(folder), "TMPDIR": str(folder), "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
    with ExitStack() as stack:
        stack.enter_context(Program(command, folder, **environment))
        window = Window(capabilities)
        stack.callback(window.close)
        yield window

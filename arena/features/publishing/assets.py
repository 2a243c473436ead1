"""Packs the site's scripts, styles and pictures for a page that has no server.

Browsers load neither modules nor sprites from a page on a disk, so those travel as text, and `unpack.js` installs them.
"""

import re
from base64 import b64encode
from functools import cache
from pathlib import Path
from urllib.parse import urljoin

import orjson
from django.contrib.staticfiles import finders

TYPES = {"js": "text/javascript", "css": "text/css", "svg": "image/svg+xml"}
IMPORT = re.compile(r"""(\b(?:from|import)\s*\(?\s*["'`])([./][^"'`\s]+\.js)""")
FILE_IN_SCRIPT = re.compile(
    r"""new URL\(\s*["']([^"']+)["'],\s*import\.meta\.url,?\s*\)|(?<=["'`])(/static/[\w./-]+)"""
)
FILE_IN_STYLES = re.compile(r"""url\(["']?([\w./-]+)["']?\)""")
ID_IN_SPRITE = re.compile(r"""\sid=["']|url\(#|href=["']#""")


def data_url(name: str, content: bytes) -> str:
    # A browser knows a font or a photo by its first bytes.
    kind = TYPES.get(name.rpartition(".")[2], "application/octet-stream")
    return f"data:{kind};charset=utf-8;base64,{b64encode(content).decode()}"


@cache
def static_file(url: str) -> bytes:
    """The file at `/static/...`, or nothing if there is none. A stylesheet comes with its fonts and pictures."""
    found = finders.find(url.removeprefix("/static/"))
    content = Path(found).read_bytes() if found and Path(found).is_file() else b""
    if not url.endswith(".css"):
        return content

    def inline(name: re.Match[str]) -> str:
        return f'url("{data_url(name[1], static_file(urljoin(url, name[1])))}")'

    return FILE_IN_STYLES.sub(inline, content.decode()).encode()


def is_sprite(url: str) -> bool:
    """An SVG with no `viewBox` of its own is no picture, but holds pictures that are used by their ids."""
    return url.endswith(".svg") and not re.search(rb"<svg[^>]*viewBox", static_file(url))


@cache
def pack_modules(scripts: tuple[str, ...]) -> bytes:
    """One plain script that lets a page import these modules, each by its URL without the first slash."""
    modules: dict[str, str] = {}
    sprites = {"/static/img/icons.svg"}

    def add(url: str) -> str:
        def imported(found: re.Match[str]) -> str:
            return found[1] + add(urljoin(url, found[2]))

        def named(found: re.Match[str]) -> str:
            file = urljoin(url, found[1] or found[2])
            if is_sprite(file):
                sprites.add(file)
            link = f"#{file}" if is_sprite(file) else data_url(file, static_file(file))
            return f'"{link}"' if found[1] else link

        if url[1:] not in modules and static_file(url):
            modules[url[1:]] = ""  # Modules may import each other.
            modules[url[1:]] = FILE_IN_SCRIPT.sub(named, IMPORT.sub(imported, static_file(url).decode()))
        return url[1:]

    for script in scripts:
        add(script)
    # Each id gets its file's name in front, since all sprites end up in one page.
    drawings = [ID_IN_SPRITE.sub(rf"\g<0>{url}#", static_file(url).decode()) for url in sorted(sprites)]
    packed = orjson.dumps({"modules": modules, "sprites": drawings})
    return static_file("/static/features/publishing/unpack.js").replace(
        b"{ modules: {}, sprites: [] }", packed
    )

"""Finds the Markdown pages and renders them, with links between files turned into links between pages."""

import re
from collections import Counter
from functools import lru_cache
from itertools import pairwise
from pathlib import Path, PurePosixPath
from typing import NamedTuple
from urllib.parse import urlsplit

from markdown_it import MarkdownIt
from markdown_it.token import Token

from arena.base.layout import shipped_folder
from games.registry import all_games

# Raw HTML and column alignment, which is written as a style attribute, would break the content security policy.
_markdown = MarkdownIt("commonmark", {"html": False}).enable("table")


class Page(NamedTuple):
    slug: str
    title: str
    html: str
    sections: tuple[tuple[str, str], ...]
    """The anchor and the title of each."""


def all_pages() -> dict[str, Page]:
    files = {path.stem: path for path in sorted(shipped_folder("docs").glob("*.md"))}
    files |= {
        slug: path for slug, game in all_games().items() if (path := game.folder / "rules.md").is_file()
    }
    return {slug: _render(slug, path, path.stat().st_mtime_ns) for slug, path in files.items()}


@lru_cache(maxsize=256)
def _render(slug: str, path: Path, changed_at: int) -> Page:
    tokens = _markdown.parse(path.read_text("utf-8"))
    headings: list[tuple[str, str, str]] = []
    repeats: Counter[str] = Counter()
    for token, following in pairwise(tokens):
        if token.type == "heading_open":
            # As code hosts make them, so that one link works there and here.
            anchor = re.sub(r"[^\w -]", "", _text(following).lower()).replace(" ", "-")
            token.attrs["id"] = f"{anchor}-{repeats[anchor]}" if repeats[anchor] else anchor
            repeats[anchor] += 1
            headings.append((token.tag, str(token.attrs["id"]), _text(following)))
        elif token.attrs.pop("style", "") == "text-align:right":
            token.attrs["class"] = "num"
        for child in token.children or ():
            if "href" in child.attrs:
                child.attrs["href"] = _in_the_site(str(child.attrs["href"]))
    return Page(
        slug,
        title=headings[0][2] if headings else slug,
        html=_markdown.renderer.render(tokens, _markdown.options, {}),
        sections=tuple((anchor, title) for tag, anchor, title in headings if tag == "h2"),
    )


def _text(inline: Token) -> str:
    return "".join(" " if child.type == "softbreak" else child.content for child in inline.children or ())


def _in_the_site(link: str) -> str:
    parts = urlsplit(link)
    if parts.scheme or not parts.path or link.startswith("/"):
        return link
    file = PurePosixPath(parts.path)
    if file.name == "README.md":
        return "/docs"
    name = file.parent.name if file.name == "rules.md" else file.name.removesuffix(".md")
    return f"/docs/{name}" + (f"#{parts.fragment}" if parts.fragment else "")

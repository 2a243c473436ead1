from django.http import FileResponse, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render

from arena.base.errors import NotFound
from arena.base.layout import shipped_folder
from arena.base.web.request import page_at
from arena.features.manual.pages import Page, all_pages
from games.errors import unknown
from games.registry import all_games

FOR_AUTHORS = (
    "first-bot",
    "joining",
    "starter-kits",
    "files",
    "http-bots",
    "general-protocol",
    "distributed-play",
    "faults",
    "learning",
    "house-bots",
    "python",
    "people",
)
"""In reading order. Every other page is about running or extending the arena."""


def index(request: HttpRequest) -> HttpResponse:
    return render(request, "features/manual/index.html", {"shelves": _shelves(all_pages())})


def page(request: HttpRequest, name: str) -> HttpResponseBase:
    pages = all_pages()
    if found := pages.get(name.lower().removesuffix(".md")):
        return render(request, "features/manual/page.html", {"page": found, "shelves": _shelves(pages)})
    for picture in shipped_folder("docs").rglob("*.png"):
        if picture.name == name:
            return FileResponse(picture.open("rb"))
    raise NotFound(str(unknown("page", name, pages)))


def _shelves(pages: dict[str, Page]) -> dict[str, list[Page]]:
    # Each game's rules, then the page about its house bots if it has one.
    games = [name for slug in all_games() for name in (slug, f"{slug}-bots")]
    return {
        "Write a bot": [pages[slug] for slug in FOR_AUTHORS if slug in pages],
        "The games": [pages[slug] for slug in games if slug in pages],
        "Run the arena": [page for slug, page in pages.items() if slug not in (*FOR_AUTHORS, *games)],
    }


urlpatterns = [page_at("docs", index, name="docs"), page_at("docs/<str:name>", page, name="docs-page")]

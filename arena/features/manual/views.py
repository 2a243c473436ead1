import tomllib

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from arena.base.errors import NotFound
from arena.base.layout import shipped_folder
from arena.base.web.request import page_at
from arena.features.manual.pages import Page, all_pages
from games.errors import unknown
from games.registry import all_games

GAMES_SHELF = "The games"


def index(request: HttpRequest) -> HttpResponse:
    return render(request, "features/manual/index.html", {"shelves": _shelves(all_pages())})


def page(request: HttpRequest, name: str) -> HttpResponse:
    pages = all_pages()
    if found := pages.get(name.lower().removesuffix(".md")):
        return render(request, "features/manual/page.html", {"page": found, "shelves": _shelves(pages)})
    raise NotFound(str(unknown("page", name, pages)))


def _shelves(pages: dict[str, Page]) -> dict[str, list[tuple[Page, str]]]:
    """Each page with its line in the index."""
    shelves = tomllib.loads((shipped_folder("docs") / "contents.toml").read_text("utf-8"))
    shelves[GAMES_SHELF] = {slug: game.tagline for slug, game in all_games().items()} | shelves[GAMES_SHELF]
    return {
        shelf: [(pages[slug], summary) for slug, summary in summaries.items() if slug in pages]
        for shelf, summaries in shelves.items()
    }


urlpatterns = [page_at("docs", index, name="docs"), page_at("docs/<str:name>", page, name="docs-page")]

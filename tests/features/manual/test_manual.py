import re

import pytest

from arena.features.manual.pages import all_pages
from games.registry import all_games


def test_the_index_leads_to_every_page_and_every_games_rules(client, database):
    linked = set(re.findall(r'href="/docs/([\w-]+)"', client.get("/docs").text))
    assert linked == set(all_pages()) > set(all_games())


@pytest.mark.parametrize("slug", all_pages())
def test_a_page_needs_no_inline_style_and_its_links_lead_somewhere(client, database, slug):
    assert ' style="' not in client.get(f"/docs/{slug}").text
    for path, anchor in re.findall(r'(?:href|src)="(/docs[^"#]*|(?=#))#?([^"]*)"', all_pages()[slug].html):
        target = client.get(path or f"/docs/{slug}")
        assert target.status_code == 200, path
        assert not anchor or f'id="{anchor}"' in target.text, f"{path}#{anchor}"


def test_a_link_to_a_file_becomes_a_link_to_its_page():
    assert {"/docs/dynamite", "/docs/joining"} <= set(
        re.findall('href="(.*?)"', all_pages()["first-bot"].html)
    )


@pytest.mark.parametrize("name", ["dynamit", "..%2Fpyproject.toml", "%00"])
def test_an_unknown_page_is_refused_with_the_choices(client, database, name):
    response = client.get(f"/docs/{name}")
    assert response.status_code == 404
    assert name != "dynamit" or "Did you mean dynamite?" in response.text

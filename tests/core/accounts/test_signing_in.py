from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.test import Client
from django.utils import timezone

from arena.base import limits
from arena.core.accounts.models import Token
from arena.core.accounts.tokens import issue_link_path, issue_organiser_token, issue_owner_token
from tests.support.bots import unused_url
from tests.support.roster import enlist

pytestmark = pytest.mark.usefixtures("database")

MATCH = {"game": "dynamite", "players": ["house:rock", "house:rock"]}


def post(client, body=MATCH, **headers):
    return client.post("/api/matches", body, content_type="application/json", headers=headers)


def test_the_link_signs_the_organiser_in_once():
    link, first, second = issue_link_path(), Client(), Client()
    first.get(link)
    assert first.get("/admin/").status_code == 200
    assert second.get(link).status_code == 403
    assert second.get("/admin/").status_code == 302
    assert not User.objects.get().has_usable_password()


def test_an_old_link_is_refused_and_a_link_is_no_api_token(client):
    link = issue_link_path()
    assert post(client, Authorization=f"Bearer {link.rpartition('/')[2]}").status_code == 401
    Token.objects.update(created_at=timezone.now() - timedelta(days=1))
    assert client.get(link).status_code == 403


def test_a_token_works_until_it_is_revoked_and_is_not_stored(client):
    token = issue_organiser_token()
    assert post(client, Authorization=f"bearer  {token} ").status_code == 200
    assert token not in Token.objects.get().digest
    Token.objects.all().delete()
    assert post(client, Authorization=f"Bearer {token}").status_code == 401


def test_a_write_needs_a_token_or_the_sites_own_page():
    client = Client(enforce_csrf_checks=True)
    assert post(client).status_code == 401
    client.get("/admin/login/")
    csrf = {"X-CSRFToken": client.cookies["arena_csrf"].value}
    assert post(client, **csrf, Origin="http://localhost:6001").status_code == 401
    assert post(client, **csrf).status_code == 200


def test_only_its_owner_and_the_organiser_see_a_bots_address(client):
    ada, bob = enlist("ada", unused_url()), enlist("bob", unused_url())

    def addresses_seen(token=None):
        bots = client.get("/api/bots", headers={"Authorization": f"Bearer {token}"} if token else {}).json()
        return [bot["url"] for bot in bots if "url" in bot]

    assert addresses_seen() == []
    assert addresses_seen(issue_owner_token(ada)) == [ada.url]
    assert addresses_seen(issue_organiser_token()) == [ada.url, bob.url]


def test_guessing_passwords_is_slowed(client):
    guesses = range(2 * limits.SIGN_INS.per_minute)
    answers = [client.post("/admin/login/", {"username": "x", "password": "y"}).status_code for _ in guesses]
    assert answers[0] == 200 and 429 in answers


def test_a_bot_that_the_organiser_registered_gets_no_hold_on_the_organisers_matches(organiser, client):
    bot = organiser.post("/api/bots", {"name": "ada", "game": "dynamite"}, content_type="application/json")
    stop = f"/api/matches/{post(organiser).json()['id']}/stop"
    assert client.post(stop, headers={"Authorization": f"Bearer {bot.json()['token']}"}).status_code == 403


def test_an_account_made_on_the_organisers_page_is_an_organiser_while_it_is_active(organiser, client):
    password = "correct horse"
    organiser.post("/admin/auth/user/add/", {"username": "bob", "password1": password, "password2": password})
    bob = User.objects.get(username="bob")
    page = organiser.get(f"/admin/auth/user/{bob.pk}/change/").text
    assert "Change organiser" in page and "permissions" not in page.lower()
    client.post("/admin/login/", {"username": "bob", "password": password})
    assert client.get("/admin/accounts/token/").status_code == client.get("/api/webhooks").status_code == 200
    organiser.post(f"/admin/auth/user/{bob.pk}/change/", {"username": "bob"})
    assert client.get("/api/webhooks").status_code == 403

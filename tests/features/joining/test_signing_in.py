from django.utils import timezone

from arena.base import limits
from arena.features.joining.models import SignInCode
from tests.support.roster import enlist


def code_for(owner, bot):
    return owner.send(f"/api/bots/{bot['id']}/code").json()["code"]


def test_a_code_carries_all_of_an_owners_bots_to_another_device_once(ada, eve, visitor):
    bots = [ada.joined("one"), ada.joined("two")]
    code = code_for(ada, bots[0])
    laptop = visitor("198.51.100.11")
    typed = f" {code.lower().replace('-', ' ').replace('0', 'o').replace('1', 'l')} "
    assert [bot["name"] for bot in laptop.send("/api/sign-in", code=typed).json()] == ["one", "two"]
    assert all(device.owns(bot) for device in (ada, laptop) for bot in bots)
    assert laptop.get(f"/api/bots/{bots[1]['id']}/kits/go").status_code == 200
    assert eve.send("/api/sign-in", code=code).status_code == 403


def test_a_code_expires(ada, eve):
    code = code_for(ada, ada.joined())
    SignInCode.objects.update(expires_at=timezone.now())
    assert "expired" in eve.send("/api/sign-in", code=code).json()["detail"]


def test_guessing_is_cut_off(eve):
    guesses = [eve.send("/api/sign-in", code=f"{n:06}") for n in range(2 * limits.SIGN_INS.per_minute)]
    assert {guess.status_code for guess in guesses} == {403, 429}


def test_a_token_signs_in_however_it_is_pasted_until_the_browser_signs_out(ada, eve):
    bot = ada.joined()
    eve.send("/api/sign-in", code=f' "{bot["token"].upper()}"\n')
    assert eve.owns(bot)
    eve.send("/api/sign-out")
    assert not eve.owns(bot)
    assert ada.owns(bot)


def test_a_reissued_token_ends_the_old_one_and_its_codes(ada, eve, organiser):
    bot = ada.joined()
    old_code = code_for(ada, bot)
    issued = organiser.post(f"/api/bots/{bot['id']}/token").json()
    assert not ada.owns(bot)
    assert {eve.send("/api/sign-in", code=old).status_code for old in (old_code, bot["token"])} == {403}
    ada.send("/api/sign-in", code=issued["code"])
    assert ada.owns(bot)
    assert issued["token"] in organiser.get(f"/bots/{bot['id']}").text


def test_an_owner_who_replaces_the_token_stays_signed_in(ada):
    bot = ada.joined()
    token = ada.send(f"/api/bots/{bot['id']}/token").json()["token"]
    assert token != bot["token"]
    assert token in ada.get(f"/bots/{bot['id']}").text


def test_a_scanned_bot_that_was_given_a_token_can_no_longer_be_claimed(ada, organiser):
    found = enlist("Scanned", "198.51.100.10:6001", found_by_scan=True)
    organiser.post(f"/api/bots/{found.pk}/token")
    assert ada.send(f"/api/bots/{found.pk}/claim").status_code == 403

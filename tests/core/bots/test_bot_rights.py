"""The table at the top of policy.py, and each of its rules, asked directly."""

import pytest

from arena.base.actors import OPERATOR, STUDENT, Actor
from arena.base.errors import Conflict, Forbidden, NotFound
from arena.core.bots import policy
from arena.core.bots.models import Bot, Kind
from arena.core.events.models import Event, Room, Student
from games.errors import Refusal
from tests.support.records import new_bot
from tests.support.roster import guest, owner_of

pytestmark = pytest.mark.usefixtures("database")


def allowed(function, *arguments):
    try:
        function(*arguments)
    except Refusal as refusal:
        assert len(str(refusal)) > 10
        return False
    return True


def new_event(**fields):
    return Event.objects.create(name="Friday", game="dynamite", settings={}, **fields)


@pytest.mark.parametrize(
    ("flags", "rights"),
    [
        ({}, "seen listed lent plays signs-up managed door"),
        ({"unlisted": True}, "plays managed"),
        ({"approved": False}, "plays managed door"),
        ({"hidden": True}, "plays signs-up managed door"),
        ({"retired": True}, "seen managed"),
        ({"banned": True}, ""),
        ({"online": False}, "seen listed plays signs-up managed door"),
        ({"working": True}, "seen listed plays signs-up managed door"),
    ],
)
def test_what_each_flag_takes_away(flags, rights):
    # Another bot in good standing, so that a query which forgets whom it is about gives a wrong answer.
    new_bot("bob")
    bot = new_bot("ada", **flags)
    owner = owner_of(bot)
    found = {
        "seen": allowed(policy.visible_bot, guest(), bot.pk),
        "listed": policy.roster(None).contains(bot),
        "lent": allowed(policy.playable_bot, guest(), bot.pk),
        "plays": allowed(policy.playable_bot, owner, bot.pk),
        "signs-up": allowed(policy.check_sign_up, bot, None),
        "managed": allowed(policy.own_bot, owner, bot.pk, "edit it"),
        "door": policy.needs_no_door_code(owner, None),
    }
    assert [right for right, has in found.items() if has] == rights.split()
    assert (bot in policy.opponents("dynamite", None)) == found["lent"]
    assert allowed(policy.check_match, owner, [bot]) == found["plays"]
    assert policy.own_bot(OPERATOR, bot.pk, "edit it") == policy.visible_bot(owner, bot.pk) == bot
    assert not allowed(policy.own_bot, guest(), bot.pk, "edit it")


@pytest.mark.parametrize(
    ("flags", "refusal", "words"),
    [
        ({"online": False}, Conflict, "ada is offline"),
        ({"working": True}, Conflict, "ada is being worked on"),
        ({"hidden": True}, NotFound, "no bot number"),
    ],
)
def test_a_guest_is_told_why_they_cannot_play_a_bot(flags, refusal, words):
    with pytest.raises(refusal, match=words):
        policy.playable_bot(guest(), new_bot("ada", **flags).pk)


def test_one_bots_ban_stops_no_other_match():
    new_bot("bob", banned=True)
    assert allowed(policy.check_match, guest(), [new_bot("ada")])


def test_closing_guest_play_leaves_owners_and_the_organiser_their_matches():
    bot = new_bot("ada")
    Room(guest_play=False).save()
    assert allowed(policy.check_match, owner_of(bot), [bot]) and allowed(policy.check_match, OPERATOR, [])
    with pytest.raises(Forbidden, match="closed guest play"):
        policy.check_match(guest(), [bot])


@pytest.mark.parametrize(
    ("needs_approval", "by_organiser", "approved"),
    [(False, False, True), (True, False, False), (True, True, True)],
)
def test_a_bot_awaits_approval_only_if_the_event_asks_and_the_organiser_did_not_add_it(
    needs_approval, by_organiser, approved
):
    bot, event = new_bot("ada", retired=True, unlisted=True), new_event(needs_approval=needs_approval)
    assert policy.is_past(bot, event)
    policy.admit(bot, event, by_organiser=by_organiser)
    bot.save()

    assert policy.entered(event).contains(bot) and not policy.is_past(bot, event)
    assert policy.roster(event).contains(bot) == approved != policy.awaits_approval(bot)
    assert policy.name_is_fixed(owner_of(bot), bot) == (needs_approval and approved)
    assert not policy.name_is_fixed(OPERATOR, bot)
    assert policy.belongs_to(bot, event) and not policy.belongs_to(bot, None)


def test_a_students_ban_shuts_the_door_on_that_student_alone():
    ada, bob = (
        Student.objects.create(name=name, number=name, banned=name == "ada") for name in ("ada", "bob")
    )
    let_in = [policy.needs_no_door_code(Actor(visitor=f"{STUDENT}{it.pk}"), None) for it in (ada, bob)]
    assert let_in == [False, True]
    assert policy.needs_no_door_code(OPERATOR, None) and not policy.needs_no_door_code(guest(), None)


def test_a_name_is_taken_only_within_its_game_and_event_and_by_house_bots():
    event = new_event()
    ada = new_bot("ada", event=event)
    house = Bot.objects.filter(kind=Kind.HOUSE, game="dynamite").first()

    assert allowed(policy.check_name, guest(), ada)
    assert allowed(policy.check_name, guest(), Bot(name="ada", game="rps", event=event))
    assert allowed(policy.check_name, guest(), Bot(name="ada", game="dynamite"))
    assert not allowed(policy.check_name, guest(), Bot(name=house.name, game="dynamite", event=event))
    for actor, words in ((guest(), "is taken"), (owner_of(ada), "You already have")):
        with pytest.raises(Conflict, match=words):
            policy.check_name(actor, Bot(name="ADA", game="dynamite", event=event))

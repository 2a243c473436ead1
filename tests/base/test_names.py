import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena.base.names import looks, printable, read_name, same_name, tell_apart
from games.errors import Refusal
from tests.support.visitors import Visitor


def flag(region):
    return "\U0001f3f4" + "".join(chr(0xE0000 + ord(letter)) for letter in region) + "\U000e007f"


ENGLAND, SCOTLAND = flag("gbeng"), flag("gbsct")
PERSIAN = "می\u200cخواهم"


@pytest.mark.parametrize("name", [PERSIAN, ENGLAND, SCOTLAND, "❤\ufe0f", "👩\u200d💻", "Zoe\u0308", "Ａda"])
def test_a_name_is_kept_as_typed(database, name):
    assert Visitor("198.51.100.1").joined(name)["name"] == name


@pytest.mark.parametrize("extra", ["\ufe0f", "\u034f", "\u200c", "\u3164", "\u00ad", "\U000e0067", " \u2800"])
def test_what_cannot_be_seen_makes_no_new_name(database, extra):
    Visitor("198.51.100.1").joined("Ada")
    assert "Ada is taken" in Visitor("198.51.100.2").join(f"Ada{extra}").json()["detail"]
    assert tell_apart(["Ada", f"Ada{extra}"]) == ["Ada", f"Ada{extra} 2"]


@pytest.mark.parametrize("name", ["\u3164", "\uffa0 \u115f", "\u200b", "\ufe0f", "\u2800"])
def test_a_name_of_which_nothing_can_be_seen_is_empty(name):
    with pytest.raises(Refusal, match="empty"):
        read_name(name)


def test_names_are_compared_without_case_or_encoding_and_flags_differ():
    assert same_name("STRASSE Zoë", "straße  zoe\u0308")
    assert not same_name(ENGLAND, SCOTLAND)


@settings(max_examples=200, derandomize=True)
@given(st.lists(st.text("aA 2\u200b\u202e\x1b\n\u3164é", max_size=4).map(printable).filter(bool), max_size=6))
def test_no_two_seats_look_alike_or_can_disturb_a_terminal(names):
    distinct = tell_apart(names)
    assert len(set(map(looks, distinct))) == len(names)
    assert set("".join(distinct)).isdisjoint("\u202e\x1b\n")

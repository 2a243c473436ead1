import threading
from itertools import count

from arena.base import cache
from arena.base.cache import Cache
from tests.support.waiting import wait_for


def test_a_version_is_made_once_and_an_older_one_serves_until_the_next_is_ready():
    made, renewed = count(1), threading.Event()
    numbers = Cache(on_renewed=renewed.set)
    assert [numbers.get("key", "a", made.__next__) for _ in range(3)] == [1, 1, 1]
    assert numbers.get("key", "b", made.__next__) == 1
    wait_for(renewed.is_set)
    assert numbers.get("key", "b", made.__next__) == 2
    assert numbers.get("key", "c", made.__next__, exact=True) == 3


def test_what_is_not_worth_keeping_or_was_used_long_ago_is_made_again():
    made = count(1)
    cheap = Cache(lambda value: False)
    assert [cheap.get("key", "a", made.__next__) for _ in range(2)] == [1, 2]
    numbers = Cache()
    for key in range(cache.KEYS_KEPT + 1):
        numbers.get(key, "a", made.__next__)
    assert (numbers.peek(0), numbers.peek(1), numbers.peek(1, seconds=0)) == (None, 4, None)

import sys

import pytest

from tests.benchmarks.room import run


@pytest.mark.skipif(sys.platform != "linux", reason="It needs a network namespace")
def test_the_network_alone_does_not_empty_a_clock():
    # Charged for the round trips, each bot would run out halfway.
    result = run(kits=3, milliseconds=250, jitter=0.2, rounds=40, clock=3)
    assert (result.rounds, result.faults) == (3 * 40, 0)
    assert result.seconds > 40 * 0.2

"""Plays kaggle-environments' rps between two URLs or files, and prints the rounds a second of each match."""

import json
import sys
import time

from kaggle_environments import make

THROWS = 1000


def rounds_a_second(urls):
    environment = make("rps", configuration={"episodeSteps": THROWS + 1})
    began = time.perf_counter()
    steps = environment.run(urls)
    seconds = time.perf_counter() - began
    assert len(steps) == THROWS + 1 and {agent.status for agent in steps[-1]} == {"DONE"}, steps[-1]
    return THROWS / seconds


if __name__ == "__main__":
    print(json.dumps([rounds_a_second(sys.argv[1:]) for _ in range(3)]))

"""Fills the gaps in Brython's library that a bot is likely to meet. It runs in the editor's sandbox, before host.py."""

import itertools
import operator
import sys
import time


def accumulate(iterable, func=None, *, initial=None):
    values = iter(iterable if initial is None else itertools.chain([initial], iterable))
    for total in values:
        yield total
        for value in values:
            total = (func or operator.add)(total, value)
            yield total


def pairwise(iterable):
    values = iter(iterable)
    for before in values:
        for value in values:
            yield before, value
            before = value


def sleep(seconds):
    """A worker cannot sleep, so it waits."""
    end = time.time() + seconds
    while time.time() < end:
        pass


def count_elements(counts, iterable):
    """For `Counter`. python.js provides `tally`, which counts a list of strings quickly."""
    quickly = type(iterable) is list and tally(iterable)  # noqa: F821
    for item, times in quickly or ((item, 1) for item in iterable):
        counts[item] = counts.get(item, 0) + times


itertools.accumulate, itertools.pairwise, time.sleep = accumulate, pairwise, sleep
sys.setrecursionlimit(1000)

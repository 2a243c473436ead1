PAPER = "def choose_move(mine, theirs, briefing):\n    return 'PAPER'\n"
SHORT = ("--set", "max_rounds=6")


def before_paper(code):
    return f"import os, sys, time\ndef choose_move(mine, theirs, briefing):\n    {code}\n    return 'PAPER'\n"


def moves_of(record):
    return [played["moves"][0] for played in record["rounds"]]

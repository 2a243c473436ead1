"""Prints the turns a second of Axelrod's round robin among 20 simple strategies. Takes turns and repetitions."""

import sys
import time

import axelrod

SIMPLE = """Cooperator Defector Random TitForTat TitFor2Tats TwoTitsForTat Grudger Alternator Bully AntiTitForTat
SuspiciousTitForTat WinStayLoseShift WinShiftLoseStay CyclerCCD CyclerDDC GoByMajority HardTitForTat GTFT
ForgetfulGrudger FirstByJoss"""

turns, repetitions = map(int, sys.argv[1:])
players = [getattr(axelrod, name)() for name in SIMPLE.split()]
tournament = axelrod.Tournament(players, turns=turns, repetitions=repetitions, seed=1)
began = time.perf_counter()
tournament.play(progress_bar=False)
# Its players also meet themselves.
print(len(players) * (len(players) + 1) // 2 * turns * repetitions / (time.perf_counter() - began))

"""The iterated prisoner's dilemma, with noise and an end that nobody can foresee."""

"""RSPLS: rock, scissors, paper, lizard, Spock."""

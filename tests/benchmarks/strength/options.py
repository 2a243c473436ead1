"""The options that the throwing games' strength benchmarks share."""

import argparse


def series_parser(docstring, matches):
    parser = argparse.ArgumentParser(description=docstring.splitlines()[0])
    parser.add_argument("--matches", type=int, default=matches, help="for each pair")
    parser.add_argument("--seed", type=int, default=1)
    return parser

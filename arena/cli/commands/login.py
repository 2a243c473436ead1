"""Print a fresh link that signs the organiser in, once."""

import argparse


def describe(parser: argparse.ArgumentParser) -> None:
    """It takes no arguments."""


def run(args: argparse.Namespace) -> None:
    from arena.boot import boot

    boot()
    from arena.accounts.tokens import issue_link_path
    from arena.web.addresses import local_url

    print(local_url() + issue_link_path())

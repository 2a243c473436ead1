"""Print a fresh link that signs the organiser in, once."""

import argparse


def describe(parser: argparse.ArgumentParser) -> None:
    """It takes no arguments."""


def run(args: argparse.Namespace) -> None:
    from arena.entry.boot import boot

    boot()
    from arena.base.web.addresses import local_url
    from arena.core.accounts.tokens import issue_link_path

    print(local_url() + issue_link_path())

"""Print a new API token with the organiser's rights."""

import argparse


def describe(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--revoke-others", action="store_true", help="first revoke all earlier organiser's tokens"
    )


def run(args: argparse.Namespace) -> None:
    from arena.entry.boot import boot

    boot()
    from arena.core.accounts.models import Token
    from arena.core.accounts.tokens import issue_organiser_token

    if args.revoke_others:
        Token.objects.filter(use=Token.Use.ORGANISER).delete()
    print(issue_organiser_token())

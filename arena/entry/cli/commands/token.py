"""Print a new API token with the organiser's rights."""

from arena.core.accounts.models import Token
from arena.core.accounts.tokens import issue_organiser_token
from arena.entry.cli.arguments import Arguments, Parser


def describe(parser: Parser) -> None:
    parser.add_flag("--revoke-others", "first revoke all earlier organiser's tokens")


def run(args: Arguments) -> None:
    if args.revoke_others:
        Token.objects.filter(use=Token.Use.ORGANISER).delete()
    print(issue_organiser_token())

"""Print a fresh link that signs the organiser in, once."""

from arena.base.web.addresses import local_url
from arena.core.accounts.tokens import issue_link_path
from arena.entry.cli.arguments import Arguments, Parser


def describe(parser: Parser) -> None:
    """It takes no arguments."""


def run(args: Arguments) -> None:
    print(local_url() + issue_link_path())

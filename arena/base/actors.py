"""Who is asking. Operations take an actor and decide for themselves, so pages, API and commands agree."""

from dataclasses import dataclass

from arena.base.errors import Forbidden

STUDENT = "student:"
"""How the `visitor` of somebody on the class list begins."""


@dataclass(frozen=True)
class Actor:
    visitor: str = ""
    """Identifies one browser, or one owner's token. It gives control only over the matches that it started."""
    ip: str = ""
    is_organiser: bool = False
    bot_ids: frozenset[int] = frozenset()
    """The bots whose tokens it holds."""

    @property
    def is_student(self) -> bool:
        return self.visitor.startswith(STUDENT)

    @property
    def counted_as(self) -> str:
        """What limits go by: a student's personal link, or else the address, since a guest can drop a cookie."""
        return self.visitor if self.is_student else self.ip

    def owns(self, bot_id: int | None) -> bool:
        return self.is_organiser or bot_id in self.bot_ids

    def require_organiser(self, action: str) -> None:
        if not self.is_organiser:
            raise Forbidden(f"Only the organiser may {action}. `arena login` prints the organiser's link.")

    def require_owner(self, bot_id: int, action: str) -> None:
        if not self.owns(bot_id):
            raise Forbidden(f"Only the bot's owner may {action}.")


OPERATOR = Actor(is_organiser=True)
"""Whoever runs a command: they hold the arena's files, and so all rights."""

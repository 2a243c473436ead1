from datetime import datetime

from django.http import HttpResponse
from ninja import Field, Query, Router

from arena.base.errors import Forbidden
from arena.base.records import Record
from arena.base.web.bodies import Body
from arena.base.web.paging import Paging, one_page
from arena.base.web.request import Request
from arena.core.bots import policy, versions
from arena.core.bots.records import BotRecord
from arena.features.joining.api import FILE, download
from arena.features.joining.code import drafts, operations
from arena.play.connected.tickets import bot_ticket

router = Router(tags=["code"])


class Check(Body):
    passed: bool
    message: str = ""


class RunningCode(Body):
    sha256: str = Field(pattern="^[0-9a-f]{64}$")


class Typed(Body):
    language: str
    text: str


class HandInRecord(Record):
    """`passed` and `check_message` are what `arena host` found. `passed` is null until it has tried the code."""

    version: int
    filename: str
    size: int
    sha256: str
    created_at: datetime
    passed: bool | None
    check_message: str


class NewestHandIn(HandInRecord):
    """`ticket` stands for the bot's token in `hello`. It is empty if the bot has no token.

    `plays` is the newest that has not failed its check or, during a tournament, the one with which the bot started.
    """

    bot: BotRecord
    ticket: str
    plays: HandInRecord | None


@router.post("/bots/{int:bot_id}/hand-ins", openapi_extra={"requestBody": {"content": FILE}})
def hand_in(request: Request, bot_id: int, filename: str) -> HandInRecord:
    """The body is a source file or a zip, of at most 1 MB. Changed code is a new version of the bot."""
    return HandInRecord(operations.hand_in(request.actor, bot_id, filename, request.body))


@router.post("/bots/running-code")
def note_running_code(request: Request, body: RunningCode) -> Record:
    """A kit sends the hash of its file with its bot's token, so that changed code is a new version."""
    if not request.actor.bot_ids:
        raise Forbidden("Send this with the bot's token.")
    bot = policy.own_bot(request.actor, max(request.actor.bot_ids), "say what code it runs")
    versions.note_running_code(bot.pk, body.sha256)
    return Record()


@router.get("/bots/{int:bot_id}/hand-ins")
def list_hand_ins(
    request: Request, response: HttpResponse, bot_id: int, paging: Query[Paging]
) -> list[HandInRecord]:
    """The newest first."""
    hand_ins = operations.hand_ins_of(policy.own_bot(request.actor, bot_id, "read its code"))
    return [HandInRecord(each) for each in one_page(request, response, hand_ins, paging)]


@router.get(
    "/bots/{int:bot_id}/hand-ins/{int:version}", openapi_extra={"responses": {200: {"content": FILE}}}
)
def download_hand_in(request: Request, bot_id: int, version: int) -> HttpResponse:
    found = operations.get_hand_in(request.actor, bot_id, version)
    return download(found.filename, bytes(found.content))


@router.post("/bots/{int:bot_id}/hand-ins/{int:version}/check")
def report_on_hand_in(request: Request, bot_id: int, version: int, body: Check) -> HandInRecord:
    """For the organiser's `arena host`. The owner sees the result on the bot's page."""
    return HandInRecord(operations.note_check(request.actor, bot_id, version, body.passed, body.message))


@router.get("/hand-ins")
def list_newest_hand_ins(request: Request) -> list[NewestHandIn]:
    """For the organiser: the newest hand-in of each bot in the present event."""
    return [
        NewestHandIn(
            each,
            bot=BotRecord(each.bot, request.actor),
            ticket=bot_ticket(each.bot) if each.bot.tokens.exists() else "",
            plays=HandInRecord(plays) if plays else None,
        )
        for each, plays in operations.hand_ins_to_host(request.actor)
    ]


@router.get("/bots/{int:bot_id}/draft")
def get_draft(request: Request, bot_id: int) -> drafts.EditorCode:
    return drafts.editor_code(request.actor, policy.own_bot(request.actor, bot_id, "read its code"))


@router.put("/bots/{int:bot_id}/draft")
def store_draft(request: Request, bot_id: int, body: Typed) -> Record:
    """Keeps what is typed in the editor, in `python` or `javascript`. A draft never plays."""
    drafts.store_draft(request.actor, bot_id, body.language, body.text)
    return Record()

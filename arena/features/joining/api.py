from django.http import HttpResponse
from django.utils.http import content_disposition_header
from ninja import Router
from ninja.utils import check_csrf

from arena.base.errors import Conflict, Forbidden
from arena.base.records import OPTIONAL, Record
from arena.base.web.bodies import Body
from arena.base.web.refusals import csrf_refusal
from arena.base.web.request import Request
from arena.core.bots import policy
from arena.core.bots.api import router as roster_router
from arena.core.bots.models import Bot, Kind
from arena.core.bots.records import BotRecord
from arena.core.events.address import public_url
from arena.features.joining import browser_tokens, operations, signing_in
from arena.features.kits.catalogue import get_kit
from arena.features.kits.writing import write_kit
from games.registry import get_game

router = Router(tags=["bots"])

FILE = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}


class NewAddress(Body):
    kind: str | None = None
    url: str | None = None


class NewBot(NewAddress):
    name: str
    game: str
    dialect: str | None = None


class BotChanges(Body):
    name: str | None = None
    dialect: str | None = None
    working: bool | None = None
    in_editor: bool | None = None


class Version(Body):
    after: int | None = None


class Secret(Body):
    code: str


class BotDetails(BotRecord):
    approved: bool
    retired: bool


class BotWithToken(BotDetails):
    token: str
    code: str = OPTIONAL
    seconds: int = OPTIONAL


class SignInCode(Record):
    code: str
    seconds: int


def anyone(request: Request) -> bool:
    """For those who have no token yet. A browser must still be on one of the site's own pages."""
    if browser_tokens.is_from_a_page(request) and check_csrf(request):
        raise csrf_refusal(request)
    return True


# On the roster's router, which has `GET /bots`: django-ninja lets only one router serve a path.
@roster_router.post("/bots", auth=anyone)
def create_bot(request: Request, body: NewBot) -> BotWithToken:
    """Needs no token, and returns the bot's own as `token`.

    `kind` is `socket` for a bot that connects out, or `http` with a `url` at the address that you call from.
    """
    given = body.kind or "", body.url or "", body.dialect or ""
    return _handed_over(request, *operations.register(request.actor, body.name, body.game, *given))


@router.post("/bots/{int:bot_id}/claim", auth=anyone)
def claim_bot(request: Request, bot_id: int) -> BotWithToken:
    """Makes you the owner of a bot that the scan found at your address."""
    return _handed_over(request, *operations.claim(request.actor, bot_id))


@router.post("/sign-in", auth=anyone)
def sign_in(request: Request, body: Secret) -> list[BotWithToken]:
    """Trades a sign-in code for its bots, each with a `token`. It takes a token too."""
    return [_handed_over(request, *pair) for pair in signing_in.sign_in(request.actor, body.code)]


@router.post("/sign-out")
def sign_out(request: Request) -> Record:
    """This browser forgets its bots' tokens. They stay good elsewhere."""
    browser_tokens.forget(request)
    return Record()


@router.get("/bots/{int:bot_id}")
def get_bot(request: Request, bot_id: int) -> BotDetails:
    return BotDetails(policy.visible_bot(request.actor, bot_id), request.actor)


@router.patch("/bots/{int:bot_id}")
def edit_bot(request: Request, bot_id: int, body: BotChanges) -> BotDetails:
    """Changes what is given. A `working` bot is left out of other people's practice matches."""
    return BotDetails(operations.edit(request.actor, bot_id, **body.dict()), request.actor)


@router.post("/bots/{int:bot_id}/move")
def move_bot(request: Request, bot_id: int, body: NewAddress) -> BotDetails:
    """To a `url` at the address that you call from, or with the `kind` `socket`, to connecting out."""
    return BotDetails(operations.move(request.actor, bot_id, body.kind or "", body.url or ""), request.actor)


@router.post("/bots/{int:bot_id}/versions")
def declare_version(request: Request, bot_id: int, body: Version) -> BotDetails:
    """Later matches count towards a new rating. Give the present version as `after` to make it safe to repeat."""
    return BotDetails(operations.declare_version(request.actor, bot_id, body.after), request.actor)


@router.post("/bots/{int:bot_id}/retire")
def retire_bot(request: Request, bot_id: int) -> BotDetails:
    return BotDetails(operations.retire(request.actor, bot_id), request.actor)


@router.post("/bots/{int:bot_id}/rejoin")
def rejoin_bot(request: Request, bot_id: int) -> BotDetails:
    """Brings a retired bot, or one from an earlier event, on to the roster."""
    return BotDetails(operations.rejoin(request.actor, bot_id), request.actor)


@router.post("/bots/{int:bot_id}/code")
def issue_code(request: Request, bot_id: int) -> SignInCode:
    """A short code that signs another device in, once, within `seconds`."""
    return SignInCode(code=signing_in.issue_code(request.actor, bot_id), seconds=signing_in.CODE_SECONDS)


@router.post("/bots/{int:bot_id}/token")
def reissue_token(request: Request, bot_id: int) -> BotWithToken:
    """Revokes the bot's tokens, and returns a new `token`. The organiser also gets a sign-in `code`."""
    secret = signing_in.reissue_token(request.actor, bot_id)
    bot = policy.visible_bot(request.actor, bot_id)
    code = issue_code(request, bot_id) if request.actor.is_organiser else {}
    return _handed_over(request, bot, secret, **code)


@router.get("/bots/{int:bot_id}/kits/{kit}", openapi_extra={"responses": {200: {"content": FILE}}})
def download_kit(request: Request, bot_id: int, kit: str) -> HttpResponse:
    """A starter kit that connects out, with the arena's address and your token filled in."""
    bot = policy.own_bot(request.actor, bot_id, "download its kit")
    if bot.kind != Kind.SOCKET:
        raise Conflict(f"A kit connects out, and {bot.name} is set to listen. Set it to connect out first.")
    if not (token := browser_tokens.held_token(request, bot)):
        raise Forbidden(f"A kit holds the bot's token, so sign in as the owner of {bot.name}.")
    game = get_game(bot.game)
    chosen = get_kit(game, kit)
    Bot.objects.filter(pk=bot.pk, in_editor=True).update(in_editor=False)
    return download(chosen.filename, write_kit(chosen, game, bot.name, public_url(request), token))


def download(filename: str, content: str | bytes) -> HttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, filename), "Cache-Control": "no-store"}
    # As plain text, some browsers would add .txt to its name.
    return HttpResponse(content, content_type="application/octet-stream", headers=headers)


def _handed_over(request: Request, bot: Bot, secret: str, **given: object) -> BotWithToken:
    browser_tokens.remember(request, bot, secret)
    return BotWithToken(bot, request.actor, url=bot.url, dialect=bot.dialect, token=secret, **given)

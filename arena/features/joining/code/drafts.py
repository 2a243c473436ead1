"""The editor's text: the newest version if the editor can run it, and what has been typed since."""

from pathlib import PurePosixPath

from arena.base.actors import Actor
from arena.base.database import exclusive
from arena.base.limits import HAND_IN_BYTES
from arena.base.records import Record
from arena.core.bots import policy
from arena.core.bots.models import Bot, Draft, HandIn
from arena.features.joining.code.operations import hand_ins_of
from arena.features.submissions.submission import LANGUAGES
from games.errors import Refusal, unknown

FILENAMES = {"python": "bot.py", "javascript": "bot.js"}


class Source(Record):
    language: str
    text: str


class EditorCode(Record):
    """`version` and `filename` are the newest hand-in's, and `saved` is its text if the editor can run it.

    It is `superseded` once a kit has played other code.
    `connects_by_itself` is false if the bot's real code may be somewhere else, or if it is not the visitor's own.
    """

    version: int | None
    filename: str
    saved: Source | None
    superseded: bool
    draft: Source | None
    online: bool
    connects_by_itself: bool
    code_in_browser: bool


def editor_code(actor: Actor, bot: Bot) -> EditorCode:
    newest = hand_ins_of(bot).first()
    saved = _source(newest)
    if newest:
        is_here = bot.in_editor and saved is not None
    else:
        is_here = not (bot.code_in_browser and bot.in_editor) and (bot.in_editor or not bot.seats.exists())
    return EditorCode(
        bot,
        version=newest and newest.version,
        filename=newest.filename if newest else "",
        saved=saved,
        superseded=bool(newest and newest.sha256 != bot.code_sha256),
        draft=_source(Draft.objects.filter(bot=bot).first()),
        connects_by_itself=is_here and bot.pk in actor.bot_ids,
    )


def store_draft(actor: Actor, bot_id: int, language: str, text: str) -> None:
    bot = policy.own_bot(actor, bot_id, "edit its code")
    if language not in FILENAMES:
        raise unknown("language", language, FILENAMES)
    if len(content := text.encode()) > HAND_IN_BYTES:
        raise Refusal(f"A program has at most {HAND_IN_BYTES // 10**6} MB.")
    with exclusive():
        Draft.objects.filter(bot=bot).delete()
        if _source(hand_ins_of(bot).first()) != Source(language=language, text=text):
            Draft.objects.create(bot=bot, filename=FILENAMES[language], content=content)


def _source(code: HandIn | Draft | None) -> Source | None:
    if not code or (language := LANGUAGES.get(PurePosixPath(code.filename).suffix.lower())) not in FILENAMES:
        return None
    text = bytes(code.content).decode("utf-8-sig", "replace")
    return Source(language=language, text=text.replace("\r\n", "\n").replace("\r", "\n"))

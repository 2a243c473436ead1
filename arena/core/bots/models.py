"""A bot is a row here. Its address, name and version may change; its record stays."""

import secrets
from typing import Any, Self

from django.db import models

from arena.base.limits import NAME_LENGTH
from arena.core.events.models import Event

KEY_LENGTH = 500
FILENAME_LENGTH = 100


class Kind(models.TextChoices):
    HOUSE = "house"
    HTTP = "http"
    SOCKET = "socket"
    HUMAN = "human"
    FILE = "file"


class BotQuerySet(models.QuerySet["Bot"]):
    def ready(self) -> Self:
        """Those that may be put in other people's practice matches."""
        return self.filter(online=True, working=False)


class Bot(models.Model):
    name = models.CharField(max_length=NAME_LENGTH)
    game = models.CharField(max_length=40)
    kind = models.CharField(max_length=8, choices=Kind)
    version = models.PositiveIntegerField(default=1)
    code_sha256 = models.CharField(max_length=64, blank=True, default="")
    """Of the code that it last handed in or said that it runs."""
    event = models.ForeignKey(Event, null=True, blank=True, on_delete=models.PROTECT, related_name="bots")

    strategy = models.CharField(max_length=NAME_LENGTH, blank=True)
    """A house bot's name in its game."""
    url = models.CharField(max_length=KEY_LENGTH, blank=True)
    dialect = models.CharField(max_length=20, blank=True)
    """Empty for the game's default."""
    key = models.CharField(max_length=KEY_LENGTH, blank=True, db_index=True)
    """Identifies the running program. Two rows with one key are the same bot. Empty for house bots."""
    pinned_ip = models.CharField(max_length=45, blank=True)
    """If set, the only address that may be called, whatever the URL's host resolves to."""
    ping_id = models.CharField(max_length=200, blank=True)
    fresh_connections = models.BooleanField(default=False)
    capacity = models.PositiveSmallIntegerField(default=1)
    """How many matches it can hold at once. Only a bot that connects out can say that it holds more than one."""

    owner = models.CharField(max_length=40, blank=True, db_index=True)
    """The visitor who registered it, for counting each owner's bots. Rights come from a token, not from this."""
    owner_ip = models.CharField(max_length=45, blank=True)

    online = models.BooleanField(default=True)
    latency_ms = models.FloatField(null=True, blank=True)
    move_ms = models.FloatField(null=True, blank=True)
    """What its latest moves took off its clock, on average."""
    failed_check = models.CharField(max_length=60, blank=True)
    """What its last check found wrong, until it passes one or plays a match without a fault."""
    last_seen = models.DateTimeField(null=True, blank=True)
    found_by_scan = models.BooleanField(default=False)
    working = models.BooleanField(default=False)
    """Its owner has asked that it be left out of other people's practice."""
    in_editor = models.BooleanField(default=False)
    """It last played from the editor, and not from a kit."""
    code_in_browser = models.BooleanField(default=True)
    """It dates from when the editor kept code only in the browser, so code stored there under its id may be its own."""
    unlisted = models.BooleanField(default=False)
    """Known only because its URL was given for a match."""
    approved = models.BooleanField(default=True)
    hidden = models.BooleanField(default=False)
    banned = models.BooleanField(default=False)
    retired = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    objects = BotQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["game", "strategy"], condition=models.Q(kind="house"), name="one_row_per_house_bot"
            )
        ]

    def __str__(self) -> str:
        return self.name

    def save(self, *args: Any, **kwargs: Any) -> None:
        if self.kind == Kind.SOCKET and not self.key.startswith("socket:"):
            self.key = f"socket:{secrets.token_hex(8)}"
        super().save(*args, **kwargs)

    @property
    def shown_name(self) -> str:
        return self.shown_as(self.name)

    def shown_as(self, label: str) -> str:
        """A hidden bot is unnamed under any label."""
        return f"Hidden bot {self.pk}" if self.hidden else label or self.name

    @property
    def is_remote(self) -> bool:
        return self.kind != Kind.HOUSE

    @property
    def code_hash(self) -> str:
        """A file is a new bot in each command, whose key ends with the hash of its code."""
        return self.key.rpartition(":")[2] if self.kind == Kind.FILE else ""

    @property
    def player(self) -> str:
        """How the API and the commands name it."""
        return f"bot:{self.pk}" if self.is_remote else f"house:{self.strategy}"


class HandIn(models.Model):
    """The code of one version of a bot: a source file or a zip. The site keeps it, and never runs it."""

    bot = models.ForeignKey(Bot, on_delete=models.CASCADE, related_name="hand_ins")
    version = models.PositiveIntegerField()
    filename = models.CharField(max_length=FILENAME_LENGTH)
    """Its ending gives the language."""
    content = models.BinaryField()
    size = models.PositiveIntegerField()
    sha256 = models.CharField(max_length=64)
    created_at = models.DateTimeField(auto_now_add=True)
    passed = models.BooleanField(null=True, blank=True)
    """What `arena host` found when it tried the code. `None` until then."""
    check_message = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["bot", "version"], name="one_hand_in_per_version")]

    def __str__(self) -> str:
        return f"{self.filename}, version {self.version}"


class Draft(models.Model):
    """What has been typed in the editor since the bot's last hand-in. It never plays."""

    bot = models.OneToOneField(Bot, on_delete=models.CASCADE, related_name="+")
    filename = models.CharField(max_length=FILENAME_LENGTH)
    content = models.BinaryField()

    def __str__(self) -> str:
        return f"{self.filename}, a draft"

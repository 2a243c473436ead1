"""What a process needs to play and store matches. It leaves out the pages, which are slow to import."""

import os
from typing import Any

from arena.base.home import DATABASE_FILE, private_file, secret_key
from arena.base.layout import app_names
from games.errors import Refusal

DEBUG = False
SECRET_KEY = secret_key()
INSTALLED_APPS = app_names()
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
USE_I18N = False
USE_TZ = True
TIME_ZONE = "UTC"

REDIS_URL = os.environ.get("REDIS_URL", "")

DATABASES: dict[str, dict[str, Any]]
if os.environ.get("DATABASE_URL"):
    import environ

    if not os.environ["DATABASE_URL"].startswith(("postgres://", "postgresql://")):
        raise Refusal(
            "DATABASE_URL must look like postgres://USER:PASSWORD@HOST/NAME. Unset it to use SQLite."
        )
    DATABASES = {"default": environ.Env().db()}
    DATABASES["default"].setdefault("OPTIONS", {}).setdefault("connect_timeout", 10)
    # A process that is frozen inside a transaction must not hold up the other machines.
    DATABASES["default"]["OPTIONS"].setdefault("options", "-c idle_in_transaction_session_timeout=60s")
else:
    DATABASES = {
        "default": {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": private_file(DATABASE_FILE),
            "OPTIONS": {
                "transaction_mode": "IMMEDIATE",
                "timeout": 20,
                # Each commit reaches the disk, so a power cut loses nothing. macOS needs `fullfsync` for that.
                "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA fullfsync=ON",
            },
        }
    }

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "{asctime} {levelname} {name}: {message}", "style": "{"}},
    "filters": {"plain": {"()": "arena.base.logs.PlainMessages"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain", "filters": ["plain"]}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    # Refused requests are not logged: their paths may hold a sign-in link, and a guest could flood the terminal.
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        "django.security": {"level": "CRITICAL"},
        "daphne": {"level": "ERROR"},
    },
}

"""The web process's settings."""

import os
from importlib.metadata import distribution
from pathlib import Path
from wsgiref.headers import Headers

from arena.base import limits
from arena.base.layout import PACKAGE, shipped_folder
from arena.entry.settings.headless import *  # noqa: F403
from arena.entry.settings.headless import INSTALLED_APPS
from games.registry import all_games


def _listed(variable: str) -> list[str]:
    return os.environ.get(variable, "").replace(",", " ").lower().split()


def _installed(package: str) -> Path:
    return Path(str(distribution(package).locate_file(package)))


def _forbid_sniffing(headers: Headers, path: str, url: str) -> None:
    headers["X-Content-Type-Options"] = "nosniff"


INSTALLED_APPS = [
    *INSTALLED_APPS,
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "ninja",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "arena.base.web.middleware.HeadersAndRefusals",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "arena.core.accounts.middleware.IdentifyActor",
    "arena.features.classes.door.Door",
]

ROOT_URLCONF = "arena.entry.root_urls"

# The machine's addresses change while it runs, so `arena.base.web.gate` checks Host, for sockets too.
ALLOWED_HOSTS = ["*"]
EXTRA_HOSTS = _listed("ARENA_HOSTS")
TRUSTED_PROXIES = _listed("ARENA_TRUSTED_PROXIES")

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [shipped_folder("templates")],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]

STATIC_URL = "/static/"
_game_assets = {path.parent.name: path for path in PACKAGE.parent.glob("games/*/static")}
_game_assets |= {slug: game.folder / "static" for slug, game in all_games().items()}
STATICFILES_DIRS = [
    shipped_folder("static"),
    # The editor's code area.
    ("django_ace", _installed("django_ace") / "static/django_ace"),
    *[(f"games/{name}", path) for name, path in _game_assets.items() if path.is_dir()],
]
# Modules import each other by plain names, so browsers must ask whether each has changed.
SERVESTATIC_MAX_AGE = 0
SERVESTATIC_USE_FINDERS = True
SERVESTATIC_ALLOW_ALL_ORIGINS = False
SERVESTATIC_ADD_HEADERS_FUNCTION = _forbid_sniffing

# Browsers share cookies among all ports of a host, and players run Django bots on this one.
SESSION_COOKIE_NAME = "arena_session"
CSRF_COOKIE_NAME = "arena_csrf"
CSRF_FAILURE_VIEW = "arena.base.web.refusals.csrf_failure"
# Browsers ignore it over plain HTTP, and complain on every page.
SECURE_CROSS_ORIGIN_OPENER_POLICY = None
LOGIN_URL = "/admin/login/"
AUTH_PASSWORD_VALIDATORS = [{"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"}]
DATA_UPLOAD_MAX_MEMORY_SIZE = limits.REQUEST_BYTES
DATA_UPLOAD_MAX_NUMBER_FIELDS = 5_000

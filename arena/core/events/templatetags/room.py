from functools import lru_cache

import segno
from django import template
from django.utils.html import format_html
from django.utils.http import urlencode
from django.utils.safestring import SafeString, mark_safe

from arena.core.events import address
from arena.core.events.models import Room

register = template.Library()


@register.simple_tag(takes_context=True)
def public_url(context: template.Context) -> str:
    return address.public_url(context["request"])


@register.simple_tag
def door_code() -> str:
    """Whoever sees a page has come through the door."""
    return Room.get().door_code


@register.simple_tag
def qr_code(url: str, carries_door_code: bool = True) -> SafeString:
    if carries_door_code and (code := door_code()):
        url += ("&" if "?" in url else "?") + urlencode({"door": code})
    return _drawn(url)


@lru_cache
def _drawn(url: str) -> SafeString:
    """Kept, since drawing one takes a fifth of the front page's time."""
    picture = segno.make_qr(url, error="m").svg_inline(omitsize=True, border=2, dark="#1d1640")
    return format_html(
        '<div class="qr" role="img" aria-label="QR code for {}">{}</div>', url, mark_safe(picture)
    )


@register.filter
def as_typed(url: str) -> str:
    """Without the scheme that a browser would assume."""
    return url.removeprefix("http://")

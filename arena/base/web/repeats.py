"""Makes a request that creates something safe to send twice, as when its reply is slow or lost."""

import threading
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar

from arena.base.web.request import Request

T = TypeVar("T")

REPLIES_KEPT = 16

_replies: dict[tuple[str, bytes], Any] = {}
_one_at_a_time = threading.Lock()


def once_per_key(view: Callable[..., T]) -> Callable[..., T]:
    """An organiser's request that repeats an earlier one, with the same `?once=KEY`, gets the earlier reply."""

    @wraps(view)
    def guarded(request: Request, **arguments: Any) -> T:
        if "once" not in request.GET or not request.actor.is_organiser:
            return view(request, **arguments)
        key = request.get_full_path(), request.body
        with _one_at_a_time:
            if key not in _replies:
                _replies[key] = view(request, **arguments)
                for oldest in list(_replies)[:-REPLIES_KEPT]:
                    del _replies[oldest]
            reply: T = _replies[key]
        return reply

    return guarded

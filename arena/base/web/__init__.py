"""The web server, the checks that every request passes, and helpers for views, routes and feeds."""

from arena.base.calls.selecting import let_new_loops_watch_many

let_new_loops_watch_many()

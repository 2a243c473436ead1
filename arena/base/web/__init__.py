"""The web server, the checks that every request passes, and helpers for views, routes and feeds."""

"""The web process: the server, and the checks that every request passes."""

"""Calls to bots: the event loop that waits for them, and the HTTP client, which also names each fault."""

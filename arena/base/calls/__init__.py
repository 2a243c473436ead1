"""Calls to bots: the loop that waits for them, the HTTP client, and the naming of what goes wrong."""

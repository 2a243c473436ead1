"""Players that connect to the arena: bots over a websocket or long-polling, and people at their seats."""

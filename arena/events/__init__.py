"""An afternoon in a room: its game, its roster and its switches."""

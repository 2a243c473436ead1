"""Snake, which speaks the Battlesnake API."""

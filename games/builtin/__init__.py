"""The games that come with Arena, one folder each. Nothing else in `games` is a game."""

"""The code that the arena keeps for a bot: a hand-in for each version, and the editor's draft."""

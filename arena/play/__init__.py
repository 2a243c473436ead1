"""Everything that talks to bots: the workers, connected players, the scan and the bot check."""

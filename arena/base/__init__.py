"""What every layer stands on. It knows nothing of bots, matches or events."""

"""What templates ask about ratings."""

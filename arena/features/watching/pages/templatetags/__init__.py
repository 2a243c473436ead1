"""What templates ask about matches."""

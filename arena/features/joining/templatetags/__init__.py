"""What templates ask about an owner's bot."""

"""What templates ask about the room."""

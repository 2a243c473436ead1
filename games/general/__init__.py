"""What a game gets for nothing: a JSON protocol, its kits, and two house bots."""

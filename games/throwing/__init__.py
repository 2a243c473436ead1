"""What the two-player throwing games share: their protocol, parts of their rules, and ways to play them."""

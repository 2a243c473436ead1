"""What is played. Nothing in this package touches Django, the network or a clock."""

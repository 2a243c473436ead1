"""What Snake adds to the starter kits."""

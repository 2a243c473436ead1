"""One page for the wall, which follows the event by itself."""

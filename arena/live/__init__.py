"""Messages between processes, and the feeds that pages follow."""

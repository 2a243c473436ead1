"""Where each process starts: settings, commands, the server and its worker processes."""

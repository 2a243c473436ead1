"""Where the games are played: the site, the workers and the commands."""

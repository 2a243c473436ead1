"""Where the games are played: the site, the workers and the commands."""

USUAL_PORT = 3100

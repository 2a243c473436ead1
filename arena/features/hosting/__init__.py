"""`arena connect` and `arena host`: commands that play other programs as bots of a running arena."""

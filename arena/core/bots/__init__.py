"""The roster: house bots, bots that listen and bots that connect out."""

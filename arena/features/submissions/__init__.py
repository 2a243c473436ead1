"""Finds the bots in what people name: files, folders, archives and the downloads of course systems."""

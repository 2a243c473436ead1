"""Bots that are files or commands on this machine. Only the command line uses this package: no page runs code."""

"""Finds bots on the network, and keeps track of which are online."""

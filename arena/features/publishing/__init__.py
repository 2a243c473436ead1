"""Copies of the site's pages that need no server: a replay as one file, and an event as a static site."""

"""Sparring: a bot against every house bot, and one version of a bot against another."""

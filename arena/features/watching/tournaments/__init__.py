"""The public pages of tournaments."""

"""The processes that claim matches and play them."""

"""Results out: downloads, webhooks, and the whole arena as one file."""

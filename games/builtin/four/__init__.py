"""Four in a row, on a grid of 7 by 6."""

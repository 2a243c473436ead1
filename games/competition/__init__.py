"""Who is better, from results alone: tournament formats, ratings and the sequential test."""

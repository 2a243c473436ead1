"""The pages that a room watches: matches, replays, tournaments and the projector."""

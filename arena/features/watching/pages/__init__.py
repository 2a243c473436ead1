"""The front page, the page of a match and the list of matches."""

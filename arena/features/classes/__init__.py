"""Teaching a class: its list and personal links, marks, the door code and the countdown."""

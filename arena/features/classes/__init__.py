"""Teaching a class: its list and personal links, the door code, the countdown and announcements."""

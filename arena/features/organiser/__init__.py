"""What the organiser does: events, moderation, the freeze, the demo and the admin panel."""

"""Who is asking: guests, bot owners and the organiser."""

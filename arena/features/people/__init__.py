"""People in the seats: a party gathers by a link, and plays matches against each other and bots."""

"""What is stored, and the rules for changing it: events, bots, accounts, matches and tournaments."""

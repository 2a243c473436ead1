"""How a bot gets on the roster, and all that its owner does with it afterwards."""

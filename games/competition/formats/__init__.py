"""How a tournament decides who plays whom, and how it ranks them."""

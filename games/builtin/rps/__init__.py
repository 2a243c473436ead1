"""Rock, paper, scissors: the classic, over many throws."""

"""For those who write a game: a package to start from, and the tests of the contract."""

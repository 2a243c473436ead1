"""An event is an afternoon with one game and one roster. The room says which event is on."""

"""Drawn decks, table scenes and scripted games, for the demo, the tests and training."""

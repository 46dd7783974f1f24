"""Scripted play, and the truth that a referee should find in it."""

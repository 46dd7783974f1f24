"""Whose voice it was."""

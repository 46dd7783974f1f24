"""Voices and simulated rooms, and the scripts that fit hearing's weights to them."""

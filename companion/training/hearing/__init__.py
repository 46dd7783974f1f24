"""Measures hearing on real voices in simulated rooms. Nothing here is trained."""

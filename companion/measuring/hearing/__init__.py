"""Measures hearing on real voices in simulated rooms."""

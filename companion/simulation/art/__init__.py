"""Drawn cards, backs and table tops, and pictures from an art folder."""

"""Frames to detections over time: what moved, what hides the table, and drift."""

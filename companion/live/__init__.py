"""Joins sight, hearing and the referee on one clock.

The `inputs` feed a `Session`, which leads the table from the deal to a `Play` and its result.
`Evening` runs a session live, and `replay` runs one on a recording or a video.
"""

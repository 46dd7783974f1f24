"""Joins sight, hearing and the referee on one clock.

A webcam, a recording and the demo all take the same way: a `Lookout` turns frames into views of
the table, and a `Play` rules on them. `Evening` runs that live; `replay` runs it on a recording.
"""

"""The threads and clocks that bring in frames, sound and presses."""

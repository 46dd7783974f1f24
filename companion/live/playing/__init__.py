"""One game: its log, its clock and its race."""

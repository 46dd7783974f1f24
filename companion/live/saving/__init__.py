"""What a session keeps: its games, the open game's log, and recordings."""

"""From frames to piles of cards."""

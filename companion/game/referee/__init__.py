"""From a game's log to its rulings.

A call opens a `claim` for each side, which weighs the `proofs` in each tally and gives `findings`.
The `merits` of a call are those of its caller's claim. The `order` of the calls gives `rulings`.
"""

"""The rules: cards, the deal, piles, seats and the referee. Time is always an argument."""

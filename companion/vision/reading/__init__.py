"""One picture to piles: the table's plane, settling, grouping and advice."""

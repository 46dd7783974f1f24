"""Leading the table: the seats, the deal, the score, and what the host says."""

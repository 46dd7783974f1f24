"""How well and how fast the product reads a table: what `evaluate` and `bench` report."""

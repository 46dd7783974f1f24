"""Data sets, training, export and measurement. The only place that needs torch."""

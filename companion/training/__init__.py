"""Data sets, training and export. The only place that needs torch."""

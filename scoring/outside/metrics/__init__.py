"""Outside scores in the shape of a metric."""

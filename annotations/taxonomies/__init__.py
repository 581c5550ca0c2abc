"""Trees of error classes, with their severities and weights."""

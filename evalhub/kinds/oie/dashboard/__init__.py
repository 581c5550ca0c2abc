"""The dashboards: scores by strategy, error classes with their impact, and curves."""

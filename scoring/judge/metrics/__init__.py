"""The metric that asks a judge."""

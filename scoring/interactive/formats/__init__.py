"""Event logs, and the stores that hold them."""

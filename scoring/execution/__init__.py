"""How metrics are run: in chunks, on threads, and with reports of their progress."""

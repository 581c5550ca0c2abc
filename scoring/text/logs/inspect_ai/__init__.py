"""Reads the logs of Inspect."""

"""Taxonomies, error labels and rating sessions. `apps.py` lists what they add to the pages of a set."""

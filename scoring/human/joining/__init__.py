"""Ratings from elsewhere, matched with the examples and outputs of sets that exist already."""

"""Scores that were computed elsewhere: their files, their checks and their matrices."""

"""Settling the items on which raters disagree."""

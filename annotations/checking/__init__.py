"""Checking a judge against people: the session that rates a random sample, and the report."""

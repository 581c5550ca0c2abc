"""Evaluates a set: every system under every metric."""

"""Ranking systems that EvalHub runs itself."""

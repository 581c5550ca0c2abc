"""Open IE systems that EvalHub runs itself."""

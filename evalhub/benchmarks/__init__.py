"""Tasks, sets, runs and scores: what is stored, and who may see it."""

"""Computes and stores what follows from a set and its runs: scores, token counts and machine tags."""

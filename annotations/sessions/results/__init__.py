"""A session's finished work as ratings, and the scores and gold that follow from it."""

"""A model as a rater in a session. Its assignments have the purpose `MODEL`, which nothing of people selects."""

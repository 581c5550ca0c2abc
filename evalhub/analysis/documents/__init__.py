"""A set's documents: which examples they hold, their scores, their list, and one of them as running text."""

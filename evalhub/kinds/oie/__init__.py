"""Open IE on the site: the dashboard, the sentence view, the gold editor, labels on tuples, and their files."""

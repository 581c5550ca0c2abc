"""The page on which a rater works through a session, and the protocols that say what is asked."""

"""Labels and ratings as files, for a session or for a whole set."""

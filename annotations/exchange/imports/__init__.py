"""Files of ratings become a set, its systems and a finished session."""

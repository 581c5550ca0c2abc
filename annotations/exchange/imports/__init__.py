"""Files of ratings become finished sessions, of a set that they bring or of sets that are stored."""

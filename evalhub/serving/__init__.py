"""How answers reach many visitors: compression, static files, and the reader process for large sets and crowds."""

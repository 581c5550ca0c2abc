"""How answers reach many visitors: compression, static files, and the process that reads large sets."""

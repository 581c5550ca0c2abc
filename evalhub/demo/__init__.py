"""Small sets that ship with EvalHub. Those of text generation are here, and the other kinds register their own."""

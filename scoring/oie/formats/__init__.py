"""Open IE files: every reader yields records, which `assembly` turns into examples or outputs."""

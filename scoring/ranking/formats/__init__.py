"""VisDial and TREC files."""

"""The file formats of text generation."""

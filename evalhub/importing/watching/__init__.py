"""Keeps the site in step with a folder that training runs write to."""

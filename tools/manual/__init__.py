"""Builds the manual: its generated tables, and what MkDocs needs."""

"""What the readers of all kinds share: files, zips, tables and folder layouts, and the function that reads a set.

Each kind keeps its own formats in its package.
"""

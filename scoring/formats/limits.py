"""Bounds on input, far above real test sets. Past them a file is refused before it costs time or memory."""

MAX_FILES = 500_000
MAX_FOLDER_DEPTH = 20
MAX_TEXT_FILE_BYTES = 500 * 2**20
MAX_TEXT_BYTES = 2 * 2**30
MAX_MEDIA_BYTES = 50 * 2**30
MAX_LINES = 5_000_000
# A recording of three hours is some 170,000 characters.
MAX_LINE_CHARACTERS = 200_000
MAX_ROW_CHARACTERS = 10_000_000
# More than a row of a CSV may have, since a field that is never read may hold a recording in Base64.
MAX_JSON_TEXT_CHARACTERS = 50_000_000
MAX_JSON_CONTAINERS = 20_000_000
MAX_SHEET_CELLS = 20_000_000
MAX_NAME_CHARACTERS = 200
MAX_TAGS = 10_000
MAX_LANGUAGE_CHARACTERS = 35

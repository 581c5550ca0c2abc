"""Where an installation keeps its state."""

import os
from pathlib import Path


def home_path() -> Path:
    """The folder need not exist."""
    from platformdirs import user_data_path

    return Path(os.environ.get("EVALHUB_HOME") or user_data_path("evalhub")).expanduser().resolve()

"""Which COMET model an option names."""

import re
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from scoring.errors import InputError

WITH_REFERENCES = "Unbabel/wmt22-comet-da"
WITHOUT_REFERENCES = "Unbabel/wmt22-cometkiwi-da"
# It reads no references either, and needs no account on the hub.
UNGATED = "Unbabel/wmt20-comet-qe-da"

_HUB_NAME = re.compile(r"(\w[\w.-]*/)?\w[\w.-]*", re.ASCII)
_REFERENCE_FREE = re.compile(r"kiwi|-qe\b", re.IGNORECASE)


@dataclass(frozen=True)
class Model:
    """A name on the Hugging Face hub, or the path of a checkpoint."""

    given: str

    def __post_init__(self) -> None:
        if not (self.given.isprintable() and (self.is_checkpoint or _HUB_NAME.fullmatch(self.given))):
            raise InputError(
                f"comet's option model must be a name on the hub, such as {WITH_REFERENCES}, "
                f"or the path of a checkpoint, which ends in .ckpt. It is {self.given[:200]!r}."
            )

    @property
    def is_checkpoint(self) -> bool:
        return self.given.endswith(".ckpt")

    @property
    def argument(self) -> str:
        """A path is made absolute, so that comet-score takes it neither for an option nor for a name on the hub."""
        if not self.is_checkpoint:
            return self.given
        path = Path(self.given)
        return str((path.expanduser() if path.parts[0] == "~" else path).absolute())

    @property
    def is_reference_free(self) -> bool:
        """As far as a published model's name tells."""
        return not self.is_checkpoint and bool(_REFERENCE_FREE.search(self.given))

    @property
    def signature(self) -> str:
        """A checkpoint lies in `NAME/checkpoints`. The rest of its path says nothing to a reader."""
        if not self.is_checkpoint:
            return self.given
        path = Path(self.argument)
        name = path.parent.parent.name or path.stem
        return f"{name}-{_digest(path, path.stat().st_mtime_ns)}" if path.is_file() else name


@lru_cache
def _digest(path: Path, _modified: int) -> str:
    import hashlib

    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:12]

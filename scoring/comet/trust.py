"""Which COMET models may be loaded. A checkpoint can run code, so a downloaded set or a site's user cannot name any."""

import os
import re
from pathlib import Path

from scoring.comet.models import Model
from scoring.errors import InputError

_PUBLISHED = re.compile(r"Unbabel/\w[\w.-]*", re.ASCII)


def check_trusted(model: Model) -> None:
    if not _is_trusted(model):
        raise InputError(
            f"The COMET model {model.given} is not loaded, because a model's file can run code and this one is not "
            "Unbabel's. Whoever runs EvalHub can allow it, with the variable EVALHUB_COMET_MODELS or by naming it "
            "with --comet-model in `evalhub score` or `evalhub import`."
        )


def allow(model: Model) -> None:
    """From now on, for all who use this home."""
    from scoring.comet import environment

    if not _is_trusted(model):
        environment.folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        with _allowed_file().open("a", encoding="utf-8") as file:
            file.write(f"\n{model.given}\n")


def is_kept_apart(model: Model, folder: Path | None) -> bool:
    """Whether it is a checkpoint at a full path outside a set's folder, and so did not come with that set."""
    path = Path(model.given)
    # Its hparams.yaml is read from the folder above its own.
    parts = (Path(os.path.realpath(each)) for each in (path, path.parent.parent))
    is_inside = folder and any(each.is_relative_to(folder.resolve()) for each in parts)
    return model.is_checkpoint and path.is_absolute() and not is_inside


def _is_trusted(model: Model) -> bool:
    if not model.is_checkpoint and _PUBLISHED.fullmatch(model.given):
        return True
    listed = os.environ.get("EVALHUB_COMET_MODELS", "").split(",")
    listed += _allowed_file().read_text(encoding="utf-8").splitlines() if _allowed_file().is_file() else []
    return model.given in map(str.strip, listed)


def _allowed_file() -> Path:
    from scoring.comet import environment

    return environment.folder() / "allowed-models.txt"

"""Sets up the Python environment that holds `comet-score`, and finds that program."""

import os
import shutil
import subprocess
from collections.abc import Sequence
from importlib.metadata import distributions
from pathlib import Path

from scoring.comet.variables import child_variables
from scoring.errors import InputError, Unavailable
from scoring.home import home_path

FOLDER_NAME = "comet"
# The releases that were tested together. COMET's torchmetrics imports pkg_resources, which setuptools has dropped.
REQUIREMENTS = ("unbabel-comet==2.2.7", "torch==2.13.0", "pytorch-lightning==2.6.*", "setuptools<81")
# NumPy 1, which COMET needs, has no release for a later Python.
_CHECK_PYTHON = "import sys; sys.exit(not (3, 10) <= sys.version_info[:2] <= (3, 12))"
# This file is written last, so an environment without it is unfinished.
_FINISHED = "finished.txt"


def folder() -> Path:
    return home_path() / FOLDER_NAME


def find_program() -> Path:
    if named := os.environ.get("EVALHUB_COMET", "").strip():
        if found := shutil.which(named):
            return Path(found).absolute()
        raise Unavailable(
            f"COMET needs the program comet-score, but EVALHUB_COMET names {named}, which is missing or cannot be run. "
            "Correct the variable, or remove it and install unbabel-comet with `evalhub install-comet`."
        )
    if (folder() / _FINISHED).is_file():
        return _own_program()
    if found := shutil.which("comet-score"):
        return Path(found).absolute()
    raise Unavailable(
        "COMET needs the program comet-score, from the package unbabel-comet. "
        "Run `evalhub install-comet` on the machine that scores, or set EVALHUB_COMET to the program's path."
    )


def release_of(program: Path) -> str:
    """Such as `unbabel-comet-2.2.7`. The program does not tell, so this looks in the environment around it."""
    libraries = [str(path) for path in program.resolve().parent.parent.glob("lib/python*/site-packages")]
    found = distributions(name="unbabel-comet", path=libraries)
    return next((f"unbabel-comet-{each.version}" for each in found), "comet-score")


def install(python: str) -> Path:
    """Return the program. A working environment is left alone, and any other is made anew."""
    from filelock import FileLock, Timeout

    folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    try:
        with FileLock(folder() / "install.lock", timeout=0):
            if not _is_installed():
                _install_anew(python)
    except Timeout:
        raise InputError("Another `evalhub install-comet` is running. Wait until it has finished.") from None
    return _own_program()


def _own_program() -> Path:
    return folder() / "venv" / "bin" / "comet-score"


def _is_installed() -> bool:
    mark = folder() / _FINISHED
    return mark.is_file() and mark.read_text().split() == list(REQUIREMENTS) and _works([_own_program(), "--help"])


def _install_anew(python: str) -> None:
    if not _works([python, "-c", _CHECK_PYTHON]):
        raise InputError(
            f"COMET needs Python 3.10 to 3.12, which {python} is not. Name one, as in --python python3.12."
        )
    venv = folder() / "venv"
    (folder() / _FINISHED).unlink(missing_ok=True)
    steps: dict[str, list[str | Path]] = {
        "Making the environment": [python, "-m", "venv", "--clear", venv],
        "Installing the packages": [venv / "bin" / "python", "-m", "pip", "install", "--no-input", *REQUIREMENTS],
    }
    for step, command in steps.items():
        if subprocess.run(command, env=child_variables(), check=False).returncode:
            raise InputError(f"{step} failed, for the reason above. Mend it, and run this command again.")
    if not _works([_own_program(), "--help"]):
        raise InputError(f"The packages were installed, but {_own_program()} does not start. Run it to see why.")
    (folder() / _FINISHED).write_text("\n".join(REQUIREMENTS))


def _works(command: Sequence[str | Path]) -> bool:
    try:
        return not subprocess.run(command, env=child_variables(), capture_output=True, check=False).returncode
    except OSError:
        return False

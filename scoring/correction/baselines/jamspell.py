"""The JamSpell baseline. It runs in a process of its own, since it aborts on a missing locale or a damaged model."""

import os
import string
import subprocess
import sys
from collections.abc import Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from scoring.baselines import Option
from scoring.correction.baselines.base import LineBaseline
from scoring.errors import InputError, Unavailable
from scoring.text.wordnet import FILES, wordnet_folder

VARIABLE = "EVALHUB_JAMSPELL_MODEL"
_C_LOCALE = Path("/usr/lib/locale/C.utf8")
_CHILD = """
import os, sys, jamspell
corrector = jamspell.TSpellCorrector()
if os.path.exists("text") and not corrector.TrainLangModel("text", "alphabet", "model"):
    sys.exit("no model can be trained on the text")
if not corrector.LoadLangModel("model"):
    sys.exit("the model does not load")
for line in open("lines", encoding="utf-8", newline="\\n"):
    print(corrector.FixFragment(line[:-1]), flush=True)
"""


class JamSpell(LineBaseline):
    name = "sec_jamspell"
    label = "JamSpell"
    summary = "Corrects words in context with a trigram model. Without a model or a text, it learns from WordNet."
    kinds = ("sec",)
    options = (
        Option("model", f"A JamSpell model file. By default {VARIABLE}."),
        Option("train", "Clean English text to train a model on.", takes_file=True),
    )

    def missing(self) -> str:
        if find_spec("jamspell"):
            return ""
        return (
            "JamSpell builds from source, with g++ and SWIG 3: pip install swig==3.0.12 setuptools wheel, "
            "then pip install --no-build-isolation jamspell==0.0.12"
        )

    def process(self, lines: Sequence[str]) -> Iterator[str]:
        with TemporaryDirectory() as name, Path(name, "log").open("w+", errors="replace") as log:
            folder, environment = Path(name), {**os.environ, "PYTHONIOENCODING": "utf-8"}
            self._provide_model(folder)
            (folder / "lines").write_bytes("".join(f"{line}\n" for line in lines).encode())
            if _C_LOCALE.is_dir():
                (folder / "en_US.utf8").symlink_to(_C_LOCALE)
                environment["LOCPATH"] = name
            command = [sys.executable, "-c", _CHILD]
            with subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.PIPE, stderr=log) as child:
                yield from (line.decode().removesuffix("\n") for line in child.stdout or ())
            if child.returncode:
                log.seek(0)
                cause = log.read().strip().rpartition("\n")[2] or f"exit status {child.returncode}"
                raise InputError(f"JamSpell stopped: {cause}. Check its model or training text.")

    def _provide_model(self, folder: Path) -> None:
        text, named = self.context.files.get("train"), self.context.values.get("model")
        if text and named:
            raise InputError("Give JamSpell a model or a text to train on, not both.")
        if not text and (model := named or os.environ.get(VARIABLE)):
            if not (path := Path(model).expanduser()).is_file():
                raise InputError("there is no such JamSpell model.", file=model)
            # JamSpell writes a cache beside its model.
            (folder / "model").symlink_to(path.resolve())
        else:
            (folder / "text").write_bytes((text.text() if text else _glosses()).encode())
            (folder / "alphabet").write_text(string.ascii_lowercase)


def _glosses() -> str:
    """WordNet's definitions and example sentences: over a million words of clean English."""
    try:
        files = [wordnet_folder() / name for name in FILES if name.startswith("data.")]
    except Unavailable as error:
        raise Unavailable(
            f"JamSpell needs a model ({VARIABLE}), a text to train on, or WordNet: apt-get install wordnet-base"
        ) from error
    lines = (line for file in files for line in file.read_text(encoding="utf-8").splitlines())
    return "".join(f"{gloss.strip().replace(';', '.')}.\n" for line in lines if (gloss := line.partition(" | ")[2]))

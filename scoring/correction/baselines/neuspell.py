"""NeuSpell's BERT corrector, from a checkpoint folder that the user names."""

import os
from collections.abc import Iterable, Sequence
from importlib.util import find_spec
from pathlib import Path

from scoring.baselines import Option
from scoring.correction.baselines.base import LineBaseline

VARIABLE = "EVALHUB_NEUSPELL_MODEL"
VOCABULARY = "vocab.pkl"
# NeuSpell downloads the first, which holds only the weights. Training writes the second, with the optimiser's state.
WEIGHTS = ("pytorch_model.bin", "model.pth.tar")


class NeuSpellBert(LineBaseline):
    name = "sec_neuspell_bert"
    label = "NeuSpell BERT"
    summary = "BERT picks one word of its vocabulary for each word of the input."
    kinds = ("sec",)
    options = (Option("model", f"The folder of a NeuSpell checkpoint. By default {VARIABLE}."),)

    @property
    def _named(self) -> str:
        return self.context.values.get("model") or os.environ.get(VARIABLE, "")

    def _find(self, *names: str) -> Path | None:
        paths = (Path(self._named, name).expanduser() for name in names)
        return next((path for path in paths if path.is_file()), None)

    def missing(self) -> str:
        if not (find_spec("torch") and find_spec("transformers")):
            return f"{self.label} needs torch and transformers: pip install 'evalhub[neural]'"
        if not self._named:
            return (
                f"{self.label} needs a checkpoint, which no package holds. Download subwordbert-probwordnoise as "
                f"NeuSpell's README describes, and name its folder in {VARIABLE} or with the option `model`."
            )
        lacking = [" or ".join(names) for names in (WEIGHTS, [VOCABULARY]) if not self._find(*names)]
        return f"The NeuSpell checkpoint folder {self._named} has no {' and no '.join(lacking)}." if lacking else ""

    def process(self, lines: Sequence[str]) -> Iterable[str]:
        from scoring.correction.baselines.subword_bert import SubwordBert

        weights = self._find(*WEIGHTS)
        assert weights, "`missing` is asked first."
        return map(SubwordBert(weights, weights.with_name(VOCABULARY)).correct, lines)

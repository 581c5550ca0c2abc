"""Detectors of misspelt words, and of lines that hold one."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from scoring.baselines import Baseline, Option, baseline_names, get_baseline
from scoring.correction.baselines.base import LineBaseline
from scoring.correction.baselines.dictionary import DICTIONARY, load_dictionary
from scoring.correction.formats.benchmark_files import read_outputs
from scoring.correction.spelling import match
from scoring.correction.text import clean, normalise, words
from scoring.data import Example, Output


def _flag_line(flags: Iterable[bool]) -> str:
    return " ".join(str(int(flag)) for flag in flags)


def _normal_words(line: str) -> list[str]:
    return [normalise(word, "NFKC") for word in words(line)]


class SedwDummy(LineBaseline):
    name = "sedw_dummy"
    label = "Dummy"
    summary = "Flags no word."
    kinds = ("sedw",)

    def process(self, lines: Sequence[str]) -> Iterable[str]:
        return (_flag_line(False for _ in words(line)) for line in lines)


class SedsDummy(LineBaseline):
    name = "seds_dummy"
    label = "Dummy"
    summary = "Flags no line."
    kinds = ("seds",)

    def process(self, lines: Sequence[str]) -> Iterable[str]:
        return ["0"] * len(lines)


class _OutOfDictionary(LineBaseline):
    label = "Out of dictionary"
    options = (DICTIONARY,)

    def unknown(self, lines: Sequence[str]) -> Iterator[list[bool]]:
        dictionary = load_dictionary(self.context)
        return ([word not in dictionary for word in _normal_words(line)] for line in lines)


class SedwOutOfDictionary(_OutOfDictionary):
    name = "sedw_ood"
    summary = "Flags each word that a dictionary lacks, exactly as it is written."
    kinds = ("sedw",)

    def process(self, lines: Sequence[str]) -> Iterable[str]:
        return map(_flag_line, self.unknown(lines))


class SedsOutOfDictionary(_OutOfDictionary):
    name = "seds_ood"
    summary = "Flags each line with a word that a dictionary lacks."
    kinds = ("seds",)

    def process(self, lines: Sequence[str]) -> Iterable[str]:
        return (_flag_line([any(flags)]) for flags in self.unknown(lines))


class _FromCorrector(Baseline):
    label = "From a corrector"
    _DEFAULT = "sec_ctd"

    @property
    def options(self) -> tuple[Option, ...]:  # type: ignore[override]
        # Correctors are told by their names, since loading all baselines would load this one again.
        correctors = sorted(name for name in baseline_names() if name.startswith("sec_") and name != self._DEFAULT)
        return (
            Option("corrector", "The baseline that corrects.", choices=(self._DEFAULT, *correctors)),
            Option("predictions", "In its place, a file of corrected lines.", takes_file=True),
            DICTIONARY,
            Option("model", "For a corrector that takes one."),
        )

    @property
    def system(self) -> str:
        file = self.context.files.get("predictions")
        origin = file.stem if file else self.context.values.get("corrector", self._DEFAULT)
        return f"{self.kinds[0]}_from_{origin}"

    def _corrector(self) -> Baseline:
        values = dict(self.context.values)
        return get_baseline(values.pop("corrector", self._DEFAULT), "sec", replace(self.context, values=values))

    def missing(self) -> str:
        return "" if "predictions" in self.context.files else self._corrector().missing()

    def predict(self, examples: Sequence[Example]) -> Iterator[Output | None]:
        if file := self.context.files.get("predictions"):
            corrected: Iterable[Output | None] = read_outputs("sec", "", file, examples, "").outputs
        else:
            corrected = self._corrector().predict(examples)
        for example, output in zip(examples, corrected, strict=True):
            yield output and Output(self.flags(*(_normal_words(clean(t)) for t in (example.sources[0], output.text))))

    def lines(self, examples: Sequence[Example], outputs: Sequence[Output | None]) -> Iterator[str]:
        return (f"{output.text}\n" for output in outputs if output)

    @abstractmethod
    def flags(self, source: list[str], corrected: list[str]) -> str: ...


class SedwFromCorrector(_FromCorrector):
    name = "sedw_from_sec"
    summary = "Flags each word that a spelling corrector changes."
    kinds = ("sedw",)

    def flags(self, source: list[str], corrected: list[str]) -> str:
        kept = match(source, corrected)
        return _flag_line(index not in kept for index in range(len(source)))


class SedsFromCorrector(_FromCorrector):
    name = "seds_from_sec"
    summary = "Flags each line that a spelling corrector changes."
    kinds = ("seds",)

    def flags(self, source: list[str], corrected: list[str]) -> str:
        return _flag_line([source != corrected])

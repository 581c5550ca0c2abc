"""What the correction baselines share."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from typing import ClassVar

from scoring.baselines import Baseline
from scoring.correction.text import clean
from scoring.data import Example, Output


class LineBaseline(Baseline):
    """A baseline that is given cleaned lines, and gives one line for each."""

    def predict(self, examples: Sequence[Example]) -> Iterator[Output]:
        return map(Output, self.process([clean(example.sources[0]) for example in examples]))

    def lines(self, examples: Sequence[Example], outputs: Sequence[Output | None]) -> Iterator[str]:
        return (f"{output.text}\n" for output in outputs if output)

    @abstractmethod
    def process(self, lines: Sequence[str]) -> Iterable[str]: ...


class _Unchanged(LineBaseline):
    label = "Dummy"
    summary = "Leaves every line as it is."
    kinds: ClassVar[tuple[str, ...]]

    def process(self, lines: Sequence[str]) -> Iterable[str]:
        return lines


class WscDummy(_Unchanged):
    name = "wsc_dummy"
    kinds = ("wsc",)


class SecDummy(_Unchanged):
    name = "sec_dummy"
    kinds = ("sec",)

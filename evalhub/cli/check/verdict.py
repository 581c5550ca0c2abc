"""Whether a new system has regressed on one set, and the lines that say so."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum

_LEVEL = 0.05
_TEXT_CHARACTERS = 160
# Sums of floats differ in their last digits, which is no reason to exceed a tolerance.
_DECIMALS = 9


class Verdict(Enum):
    """The value is the exit status."""

    PASSED = 0
    REGRESSED = 1
    UNDECIDED = 2


@dataclass(frozen=True)
class Side:
    name: str
    score: float | None
    text: str = ""
    # Why it got that score, where the scorer said.
    reason: str = ""


@dataclass(frozen=True)
class WorseExample:
    # It counts from 1, as on the site.
    number: int
    source: str
    reference: str
    new: Side
    old: Side


@dataclass(frozen=True, kw_only=True)
class Comparison:
    """The new system against the old one, on the examples of a set that both have a score for."""

    set_name: str
    metric: str
    higher_is_better: bool
    new: str
    old: str
    new_score: float
    old_score: float
    examples: int
    # How many more have a score for the old system alone.
    lacking: int
    low: float | None
    high: float | None
    p_value: float | None
    # How it was resampled, or why it was not.
    note: str
    wins: int
    losses: int
    worst: Sequence[WorseExample]

    @property
    def delta(self) -> float:
        return self.new_score - self.old_score

    @property
    def loss(self) -> float:
        """By how much the new system is worse."""
        return round(-self.delta if self.higher_is_better else self.delta, _DECIMALS)

    def judge(self, tolerance: float, *, common: bool) -> tuple[Verdict, str]:
        """A gate must not pass what it could not test."""
        is_significant = self.p_value is not None and self.p_value < _LEVEL
        worse = f"worse than {self.old} by {self._figure(self.loss)}"
        if is_significant and self.loss > tolerance:
            beyond = f", which is more than the tolerance of {tolerance:g}" if tolerance else ""
            return Verdict.REGRESSED, f"{self.new} is significantly {worse}{beyond}."
        if self.lacking and not common:
            return Verdict.UNDECIDED, (
                f"{self.new} has no {self.metric} for {self.lacking:,} of the examples that {self.old} has it for, and "
                "those may be the hard ones. Complete its outputs, or compare on the others alone (--common)."
            )
        if self.p_value is None and self.loss > tolerance:
            return Verdict.UNDECIDED, f"{self.new} is {worse}, but that cannot be tested."
        if self.loss <= 0:
            how = "no worse than" if not (self.loss and is_significant) else "significantly better than"
            return Verdict.PASSED, f"{self.new} is {how} {self.old}."
        if self.loss <= tolerance:
            return Verdict.PASSED, f"{self.new} is {worse}, which is within the tolerance of {tolerance:g}."
        return Verdict.PASSED, f"{self.new} is {worse}, which is not significant."

    def lines(self) -> list[str]:
        direction = "" if self.higher_is_better else " (lower is better)"
        difference = f"Difference: {self._figure(self.delta, '+')}"
        if self.low is not None and self.high is not None and self.p_value is not None:
            p = "p < 0.001" if self.p_value < 0.001 else f"p = {self.p_value:.3f}"
            difference += f", 95% interval [{self._figure(self.low, '+')}, {self._figure(self.high, '+')}], {p}"
        is_of_whole_set = self.p_value is None and self.loss and not (self.wins or self.losses)
        note = "It is a score of the whole set, which has no test." if is_of_whole_set else self.note
        lines = [
            f"{self.set_name}: {self.metric}{direction} on {self.examples:,} examples",
            f"  {self.new}: {self._figure(self.new_score)}",
            f"  {self.old}: {self._figure(self.old_score)}",
            f"  {difference}. {note}",
        ]
        if self.wins or self.losses:
            lines.append(f"  Examples on which {self.new} is worse: {self.losses:,}. Better: {self.wins:,}.")
        for example in self.worst:
            texts = [("Input", example.source), ("Reference", example.reference)]
            texts += [(side.name, side.text or "(empty)") for side in (example.old, example.new)]
            texts.append(("Reason", example.new.reason))
            width = max(len(label) for label, _ in texts) + 1
            before, after = (self._figure(side.score) for side in (example.old, example.new))
            lines += ["", f"  Example {example.number}: from {before} to {after}"]
            lines += [f"    {label + ':':{width}} {_shortened(text)}" for label, text in texts if text]
        return [_printable(line) for line in lines]

    def _figure(self, value: float | None, sign: str = "") -> str:
        decimals = 2 if max(abs(self.new_score), abs(self.old_score)) > 1 else 4
        return "none" if value is None else f"{value:{sign}.{decimals}f}"


def _shortened(text: str) -> str:
    """Both ends are kept, since a prompt's question and a model's answer come last."""
    text, half = " ".join(text.split()), _TEXT_CHARACTERS // 2
    return text if len(text) <= _TEXT_CHARACTERS else f"{text[:half]} … {text[-half:]}"


def _printable(line: str) -> str:
    """A model's output must not reach the terminal as an escape code."""
    return "".join(each if each >= " " and not "\x7f" <= each <= "\x9f" else "\ufffd" for each in line)

"""The kinds `wsc`, `sec`, `sedw` and `seds`: a line of text in, and the corrected line or flags out."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, ClassVar

from scoring.correction.formats.kind_files import CorrectionFiles
from scoring.correction.lines import TASKS, make_example
from scoring.correction.spelling import match
from scoring.correction.text import characters
from scoring.data import Example, Output, Settings
from scoring.human.ratings import SOURCE, TARGET, ErrorSpan, Suggestion
from scoring.kinds import Kind
from scoring.registry import register_kind

if TYPE_CHECKING:
    from scoring.correction.edits import Edit

# No single character has this many code points.
_NEARBY = 100


class Correction(Kind):
    taxonomy = "correction"
    gold_apart = True
    metrics: ClassVar[tuple[str, ...]]
    # The text that its edits are placed in.
    side: ClassVar[str] = TARGET

    def default_metrics(self, examples: Sequence[Example]) -> tuple[str, ...]:
        return self.metrics if any(example.references for example in examples) else ()

    def align(self, example: Example, output: Output, settings: Settings) -> "list[Edit]":
        return self.edits(example, output) if example.references else []

    @abstractmethod
    def edits(self, example: Example, output: Output) -> "list[Edit]": ...

    def input_errors(self, source: str, gold: str | None) -> "list[Edit]":
        """The errors of the input, which are those that a system would miss if it changed nothing."""
        return self.align(make_example(self.name, source, gold), Output(self.idle_output(source)), Settings())

    def idle_output(self, source: str) -> str:
        return source

    def suggest(self, example: Example, output: Output, settings: Settings) -> list[Suggestion]:
        text = output.text if self.side == TARGET else example.sources[0]
        found = (self._suggestion(edit, text) for edit in self.align(example, output, settings) if edit.error_class)
        return list({suggestion.key: suggestion for suggestion in found}.values())

    def _suggestion(self, edit: "Edit", text: str) -> Suggestion:
        start, end = edit.start, edit.end
        if edit.of_space:
            # A label needs something to underline, so it takes in the characters on both sides.
            start -= sum(map(len, characters(text[max(start - _NEARBY, 0) : start])[-1:]))
            end += sum(map(len, characters(text[end : end + _NEARBY])[:1]))
        span = ErrorSpan((edit.error_class,), "minor", comment=edit.note)
        placed = replace(span, side=self.side, start=start, end=end) if start < end else replace(span, missing=True)
        return Suggestion(edit.error_class, placed)


@register_kind
class WhitespaceCorrection(Correction):
    name = "wsc"
    label = TASKS[name]
    files = CorrectionFiles(name)
    text_roles = ("source", "reference", "output")
    metrics = ("micro_f1", "sequence_f1", "sequence_accuracy")
    baselines = {
        "wsc_dummy": "scoring.correction.baselines.base:WscDummy",
        "wsc_wordsegment": "scoring.correction.baselines.wordsegment:WordSegment",
    }

    def edits(self, example: Example, output: Output) -> "list[Edit]":
        from scoring.correction.edits import space_edits

        return space_edits(example, output)


@register_kind
class SpellingCorrection(Correction):
    name = "sec"
    label = TASKS[name]
    files = CorrectionFiles(name)
    text_roles = ("source", "reference", "output")
    metrics = ("micro_f1", "sequence_f1", "sequence_accuracy", "mned")
    baselines = {
        "sec_dummy": "scoring.correction.baselines.base:SecDummy",
        "sec_ctd": "scoring.correction.baselines.word_by_word:CloseToDictionary",
        "sec_norvig": "scoring.correction.baselines.word_by_word:Norvig",
        "sec_aspell": "scoring.correction.baselines.word_by_word:Aspell",
        "sec_hunspell": "scoring.correction.baselines.word_by_word:Hunspell",
        "sec_jamspell": "scoring.correction.baselines.jamspell:JamSpell",
        "sec_neuspell_bert": "scoring.correction.baselines.neuspell:NeuSpellBert",
    }

    def edits(self, example: Example, output: Output) -> "list[Edit]":
        from scoring.correction.edits import word_edits

        return word_edits(example, output)

    def compile_kernels(self) -> None:
        match(["a", "text"], ["a"])


@register_kind
class WordDetection(Correction):
    name = "sedw"
    label = TASKS[name]
    files = CorrectionFiles(name)
    metrics = ("binary_f1", "word_accuracy")
    side = SOURCE
    baselines = {
        "sedw_dummy": "scoring.correction.baselines.detectors:SedwDummy",
        "sedw_ood": "scoring.correction.baselines.detectors:SedwOutOfDictionary",
        "sedw_from_sec": "scoring.correction.baselines.detectors:SedwFromCorrector",
    }

    def edits(self, example: Example, output: Output) -> "list[Edit]":
        from scoring.correction.edits import flag_edits

        return flag_edits(example, output, per_word=True)

    def idle_output(self, source: str) -> str:
        return "0 " * len(source.split())


@register_kind
class SequenceDetection(Correction):
    name = "seds"
    label = TASKS[name]
    files = CorrectionFiles(name)
    metrics = ("binary_f1", "sequence_accuracy")
    side = SOURCE
    baselines = {
        "seds_dummy": "scoring.correction.baselines.detectors:SedsDummy",
        "seds_ood": "scoring.correction.baselines.detectors:SedsOutOfDictionary",
        "seds_from_sec": "scoring.correction.baselines.detectors:SedsFromCorrector",
    }

    def edits(self, example: Example, output: Output) -> "list[Edit]":
        from scoring.correction.edits import flag_edits

        return flag_edits(example, output, per_word=False)

    def idle_output(self, source: str) -> str:
        """Give no flag, since the gold does not say where in the line its error is."""
        return ""

"""The mean of the scores that a language model gives the outputs.

A row holds its score, 1, and whether the server used its own temperature.
"""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Annotated, Self

import numpy as np

from scoring.data import Example, Output
from scoring.errors import InputError
from scoring.judge import prompts
from scoring.judge.default_rubric import default_rubric
from scoring.judge.material import material
from scoring.judge.questions import Question, Reply
from scoring.judge.rubrics import GENERAL, Rubric, get_rubric
from scoring.judge.verdicts import Verdict, read_verdict
from scoring.metric import Gold, Measure, Metric, Statistics, mean_of_totals
from scoring.registry import register_metric
from scoring.text import options
from scoring.version import __version__

if TYPE_CHECKING:
    from scoring.judge.asking import Asker

Systems = Mapping[str, Sequence[Output | None]]


@register_metric
@dataclass(frozen=True, kw_only=True)
class Judge(Metric):
    name = "judge"
    label = "Judge"
    summary = "A language model's score from 0 to 100 under a rubric. The texts are sent to that model."
    kinds = ("generation",)
    needs = ()
    scores_examples_alone = True
    scores_systems_together = True
    sends_text = True
    may_leave_unscored = True
    weighs_all_examples = True

    rubric: Annotated[str, "A built-in rubric's name or a rubric's text, never a path. The set has a default."] = ""
    model: Annotated[str, "If given, a judge that is set up with another model is refused. It chooses no model."] = ""
    references: Annotated[bool, "Whether the judge is shown the references, where there are any."] = True
    lang: Annotated[str, "The language of the outputs."] = ""

    def __post_init__(self) -> None:
        options.check_texts(self, "rubric", "model", "lang")
        options.check_flags(self, "references")
        if self.rubric:
            get_rubric(self.rubric)

    @property
    def measures(self) -> tuple[Measure, ...]:
        return (Measure(self.name, self.label, mean_of_totals),)

    @property
    def reads_references(self) -> bool:
        return self.references

    @property
    def chosen_rubric(self) -> Rubric:
        """Call `for_set` first, which settles the default."""
        return get_rubric(self.rubric) if self.rubric else GENERAL

    def for_set(self, gold: Gold) -> Self:
        rubric = self.rubric or gold.derive(default_rubric, self.lang or "").name
        return replace(self, rubric=rubric, model=self.model or _current_model())

    def questions(self, gold: Gold, systems: Systems) -> list[Question]:
        """One for each output that is there, system by system. An `Asker` asks equal ones once."""
        rubric = self.for_set(gold).chosen_rubric
        return [
            self._question(rubric, example, output)
            for outputs in systems.values()
            for example, output in zip(gold.examples, outputs, strict=True)
            if output is not None
        ]

    def verdict(self, reply: Reply, output: Output) -> Verdict:
        return read_verdict(reply, output.text, self.chosen_rubric.classes)

    def statistics(self, gold: Gold, outputs: Sequence[Output], threads: int = 1) -> Statistics:
        return self.evaluate(gold, outputs)

    def evaluate(self, gold: Gold, outputs: Sequence[Output | None], threads: int = 1) -> Statistics:
        return self.evaluate_together(gold, {"": outputs})[""]

    def evaluate_together(self, gold: Gold, systems: Systems, threads: int = 1) -> dict[str, Statistics]:
        asker, judge = _asker(), self.for_set(gold)
        judge.check_model(asker.endpoint.model)
        replies = iter(asker.ask(judge.questions(gold, systems)))
        return {
            name: _matrix([None if output is None else judge.verdict(next(replies), output) for output in outputs])
            for name, outputs in systems.items()
        }

    def check_model(self, configured: str) -> None:
        if self.model and self.model != configured:
            raise InputError(
                f"judge's option model is {self.model!r}, but the judge that is set up is {configured!r}. "
                "Remove the option, or change EVALHUB_JUDGE_MODEL."
            )

    def signature(self, gold: Gold) -> str:
        return self.signature_of(gold, ())

    def signature_of(self, gold: Gold, matrices: Iterable[Statistics]) -> str:
        judge = self.for_set(gold)
        counts = gold.derive(_reference_counts) if self.references else {0}
        fields = {
            "nrefs": "var" if len(counts) > 1 else max(counts, default=0),
            "model": judge.model,
            "rubric": judge.chosen_rubric.signature,
            "prompt": prompts.VERSION,
            **({"lang": self.lang} if self.lang else {}),
            "temp": "default" if any(each.rows[:, 2:].any() for each in matrices) else 0,
            "by": f"evalhub-{__version__}",
        }
        return "|".join(f"{key}:{value}" for key, value in fields.items())

    def warnings(self, gold: Gold) -> list[str]:
        has_references = self.references and any(gold.derive(_reference_counts))
        has_sources = any(text.strip() for example in gold.examples for text in example.sources)
        found = []
        if any(example.media for example in gold.examples):
            found.append("The judge is shown only texts, and not the set's images, audio or video.")
        if not (has_references or has_sources):
            found.append("The judge sees only the outputs, so it can rate their form but not their accuracy.")
        return found

    def _question(self, rubric: Rubric, example: Example, output: Output) -> Question:
        shown = material(example, output.text, references=self.references, lang=self.lang or "")
        return prompts.scoring_question(rubric, shown)


def _asker() -> "Asker":
    from scoring.judge.asking import permitted_asker
    from scoring.judge.endpoint import configured_endpoint

    try:
        return permitted_asker()
    except InputError:
        # Where no judge is set up, that is the cause to tell.
        configured_endpoint()
        raise


def _current_model() -> str:
    """That of the judge that may be asked now, or else of the one that is set up. Empty if there is none."""
    from scoring.judge.asking import permitted_asker
    from scoring.judge.endpoint import configured_endpoint

    with suppress(InputError):
        return permitted_asker().endpoint.model
    with suppress(InputError):
        return configured_endpoint().model
    return ""


def _reference_counts(gold: Gold) -> set[int]:
    return {sum(1 for text in example.references if text.strip()) for example in gold.examples}


def _matrix(verdicts: Sequence[Verdict | None]) -> Statistics:
    scores = [None if verdict is None else verdict.score for verdict in verdicts]
    covered = np.array([score is not None for score in scores], dtype=bool)
    at_default = [verdict is not None and verdict.at_default_temperature for verdict in verdicts]
    rows = np.column_stack([[score or 0.0 for score in scores], covered, at_default])
    return Statistics(rows, covered, remarks={at: each.remark for at, each in enumerate(verdicts) if each is not None})

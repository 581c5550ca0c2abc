"""COMET as `comet-score` gives it, on the model's own scale. A row holds the score by the best reference, and 1."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Self

import numpy as np

from scoring.comet import environment, models, program, trust
from scoring.comet.models import Model
from scoring.comet.spans import error_spans
from scoring.data import Output
from scoring.errors import InputError
from scoring.metric import Gold, Measure, Metric, Need, Remark, Statistics, mean_of_totals
from scoring.registry import register_metric
from scoring.text import options
from scoring.version import __version__

Outputs = Sequence[Output | None]


@register_metric
@dataclass(frozen=True, kw_only=True)
class Comet(Metric):
    name = "comet"
    label = "COMET"
    summary = "A trained model's estimate of how people would rate a translation, from its source and any reference."
    citation = "Rei et al. (2020), COMET: A Neural Framework for MT Evaluation"
    kinds = ("generation",)
    needs = (Need.SOURCES, Need.MODEL)
    scores_examples_alone = True
    scores_systems_together = True
    may_leave_unscored = True
    neural = True
    weighs_all_examples = True

    model: Annotated[str | None, "A name on the hub, or a checkpoint. The default depends on `references`."] = None
    references: Annotated[bool, "Whether the model is given the references, where there are any."] = True

    def __post_init__(self) -> None:
        options.check_texts(self, "model")
        options.check_flags(self, "references")
        if self.model:
            Model(self.model)

    @property
    def measures(self) -> tuple[Measure, ...]:
        has_name = self.model and not self._model.is_checkpoint
        label = self._model.given.rpartition("/")[2] if has_name else self.label
        return (Measure(self.name, label, mean_of_totals, decimals=4),)

    @property
    def reads_references(self) -> bool:
        return self.references and not self._model.is_reference_free

    @property
    def _model(self) -> Model:
        return Model(self.model or (models.WITH_REFERENCES if self.references else models.WITHOUT_REFERENCES))

    def for_set(self, gold: Gold) -> Self:
        return self if gold.derive(_has_references) else replace(self, references=False)

    def check_trusted(self) -> None:
        trust.check_trusted(self._model)

    def statistics(self, gold: Gold, outputs: Sequence[Output], threads: int = 1) -> Statistics:
        return self.evaluate(gold, outputs, threads)

    def evaluate(self, gold: Gold, outputs: Outputs, threads: int = 1) -> Statistics:
        return self.evaluate_together(gold, {"": outputs}, threads)[""]

    def evaluate_together(self, gold: Gold, systems: Mapping[str, Outputs], threads: int = 1) -> dict[str, Statistics]:
        if not any(text.strip() for example in gold.examples for text in example.sources[:1]):
            raise InputError("COMET compares each output with the text of its source, and this set has no such texts.")
        metric = self.for_set(gold)
        # comet-score takes one reference, so an example gets a line for each of its own.
        lines = [
            (position, reference)
            for position, example in enumerate(gold.examples)
            if any(outputs[position] is not None for outputs in systems.values())
            for reference in (dict.fromkeys(example.usable_references) if metric.reads_references else [""])
        ]
        positions = [position for position, _ in lines]
        texts = {name: tuple((own[at] or Output()).text for at in positions) for name, own in systems.items()}
        distinct = list(dict.fromkeys(texts.values()))
        sources = ["".join(gold.examples[at].sources[:1]) for at in positions]
        references = [reference for _, reference in lines] if metric.reads_references else None
        scored = program.score_lines(metric._model, sources, distinct, references, threads) if lines else [[]]
        if lines and not any(_is_number(row) for rows in scored for row in rows):
            raise InputError(f"comet-score gave no output a number with the model {metric._model.given}.")
        by_texts = dict(zip(distinct, scored, strict=False))
        return {name: _matrix(own, positions, by_texts[texts[name]]) for name, own in systems.items()}

    def signature(self, gold: Gold) -> str:
        metric = self.for_set(gold)
        counts = {len(each.usable_references) for each in gold.examples} if metric.reads_references else {0}
        fields = {
            "nrefs": "var" if len(counts) > 1 else max(counts, default=0),
            **({"refs": "best"} if max(counts, default=0) > 1 else {}),
            "model": metric._model.signature,
            "as": environment.release_of(environment.find_program()),
            "by": f"evalhub-{__version__}",
        }
        return "|".join(f"{key}:{value}" for key, value in fields.items())

    def warnings(self, gold: Gold) -> list[str]:
        has_several = any(len(example.sources) > 1 for example in gold.examples)
        return ["COMET reads only the first of the set's sources."] if has_several else []


def _has_references(gold: Gold) -> bool:
    return any(text.strip() for example in gold.examples for text in example.references)


def _is_number(row: program.Row) -> bool:
    return row["COMET"] is not None and math.isfinite(row["COMET"])


def _matrix(outputs: Outputs, positions: Sequence[int], rows: Sequence[program.Row]) -> Statistics:
    best: dict[int, program.Row] = {}
    for position, row in zip(positions, rows, strict=True):
        if _is_number(row) and (position not in best or row["COMET"] > best[position]["COMET"]):
            best[position] = row
    matrix, remarks = np.zeros((len(outputs), 2)), {}
    for position, output in enumerate(outputs):
        if output is None:
            continue
        if position not in best:
            remarks[position] = Remark("The COMET model gave this output no number.")
            continue
        matrix[position] = best[position]["COMET"], 1
        if errors := error_spans(best[position].get("errors"), output.text):
            remarks[position] = Remark(errors=errors)
    return Statistics(matrix, matrix[:, 1] > 0, remarks=remarks)

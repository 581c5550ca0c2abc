"""What scores say of the examples of a page beside their values. Whoever may not see the gold gets no examples."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from django.db.models import Exists, OuterRef

from evalhub.analysis.results import Results
from evalhub.benchmarks.models import EvalSet, Reason, Score
from evalhub.scores.matrices import load_statistics
from scoring.evaluation.remarks import error_from_json, quote_of
from scoring.human.ratings import SOURCE, ErrorSpan
from scoring.metric import Metric


def is_model(metric: Metric | type[Metric]) -> bool:
    """Whether the errors that it finds are model-labelled."""
    return metric.neural or metric.sends_text


@dataclass(frozen=True)
class QuotedError:
    span: ErrorSpan
    # The words that it marks. If it marks none, those that the metric quoted, which have no one place in the text.
    quote: str
    by_model: bool

    @property
    def comment(self) -> str:
        return "" if self.span.comment == self.quote else self.span.comment

    @property
    def is_astray(self) -> bool:
        return bool(self.quote) and self.span.start is None

    def to_json(self) -> dict[str, Any]:
        span = self.span
        return {
            "text": self.quote,
            "classes": list(span.classes),
            **{name: getattr(span, name) for name in ("severity", "side", "start", "end", "missing")},
            "comment": self.comment,
            "model_labelled": self.by_model,
        }

    def __str__(self) -> str:
        place = self.quote and f"“{self.quote}”{' in the source' if self.span.side == SOURCE else ''}"
        return ", ".join(filter(None, [place, *self.span.classes, self.span.severity, self.comment]))


@dataclass(frozen=True)
class Explanation:
    """One score's reason for one output, with the errors that it found there."""

    text: str
    # Whether the output has no value, so that the text says why not.
    is_cause: bool = False
    errors: tuple[QuotedError, ...] = ()

    @classmethod
    def of(cls, reason: Reason, metric: Metric, sources: Sequence[str], output: str) -> "Explanation":
        spans = map(error_from_json, reason.errors or ())
        errors = tuple(QuotedError(span, quote_of(span, sources, output), is_model(metric)) for span in spans)
        return cls(reason.text, reason.is_cause, errors)

    @property
    def listed_errors(self) -> str:
        """For a file that has only one cell for them."""
        mark = "Model-labelled errors" if any(error.by_model for error in self.errors) else "Errors"
        return f"{mark}: {'; '.join(map(str, self.errors))}" if self.errors else ""


def _shown_scores(results: Results) -> Iterator[tuple[str, Metric, Score]]:
    """Each with its system."""
    for metric in results.metrics.values():
        for system in results.runs:
            if score := results.score(system, metric.measures[0]):
                yield system, metric, score


def has_reasons(results: Results) -> bool:
    return Reason.objects.filter(score__run__in=results.runs.values()).exists()


def scores_with(results: Results, **lookup: object) -> list[str]:
    """The names of the shown scores that have a `Reason` like this."""
    having = Exists(Reason.objects.filter(score=OuterRef("pk"), **lookup))
    found = set(Score.objects.filter(having, run__in=results.runs.values()).values_list("pk", flat=True))
    names = (metric.measures[0].name for _, metric, score in _shown_scores(results) if score.pk in found)
    return list(dict.fromkeys(names))


def explanations_at(
    results: Results, sources: Mapping[int, Sequence[str]], outputs: Mapping[tuple[int, int], str]
) -> dict[tuple[str, int], dict[str, Explanation]]:
    """By system and position, then by the score's name. `sources` are by position, `outputs` by run and position."""
    by_score = defaultdict(list)
    for reason in Reason.objects.filter(score__run__in=results.runs.values(), position__in=sources).defer("folded"):
        by_score[reason.score_id].append(reason)
    found: dict[tuple[str, int], dict[str, Explanation]] = defaultdict(dict)
    for system, metric, score in _shown_scores(results):
        for reason in by_score[score.pk]:
            output = outputs.get((score.run_id, reason.position), "")
            explanation = Explanation.of(reason, metric, sources[reason.position], output)
            # The reason of an outside score does not say whether it came with a value.
            if score.covered < results.eval_set.size and not load_statistics(score).covered[reason.position]:
                explanation = replace(explanation, is_cause=True)
            found[system, reason.position][metric.measures[0].name] = explanation
    return found


def written_reasons(eval_set: EvalSet, score: Score, metric: Metric) -> list[str]:
    """One text for each example, which also lists its errors, or none at all."""
    reasons = {each.position: each for each in score.reasons.defer("folded").iterator()}
    if not reasons:
        return []
    sources, outputs = {}, {}
    if any(reason.errors for reason in reasons.values()):
        sources = dict(eval_set.examples.values_list("position", "sources"))
        outputs = dict(score.run.predictions.values_list("position", "text"))
    texts = {}
    for at, reason in reasons.items():
        said = Explanation.of(reason, metric, sources.get(at, ()), outputs.get(at, ""))
        texts[at] = "\n".join(filter(None, [said.text, said.listed_errors]))
    return [texts.get(at, "") for at in range(eval_set.size)]

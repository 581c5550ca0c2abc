from dataclasses import dataclass

import numpy as np
import pytest

import scoring
from scoring.data import Example, Output
from scoring.errors import InputError
from scoring.evaluation.evaluate import evaluate_set
from scoring.execution.progress import Tally
from scoring.execution.threads import available_threads
from scoring.metric import Gold, Measure, Metric, Statistics

SYSTEMS = {
    "right": [Output("a"), Output("b"), Output("c")],
    "patchy": [Output("a"), None, Output("x")],
}


def references(gold):
    references.calls += 1
    return [example.references[0] for example in gold.examples]


@dataclass(frozen=True, kw_only=True)
class Exact(Metric):
    """A row holds whether the output is right, 1, and the number of threads."""

    name = label = "exact"
    kinds = ("generation",)
    scores_examples_alone = True

    @property
    def measures(self):
        return (Measure("exact", "Exact", lambda totals: 100 * totals[..., 0] / totals[..., 1]),)

    def statistics(self, gold, outputs, threads=1):
        tally, rows = Tally(len(gold)), []
        for reference, output in zip(gold.derive(references), outputs, strict=True):
            rows.append((output.text == reference, 1, threads))
            tally.add(1)
        return Statistics.complete(np.array(rows))

    def signature(self, gold):
        return f"examples:{len(gold)}"

    def warnings(self, gold):
        return [f"There are only {len(gold)} examples."]


class NeedsWholeSet(Exact):
    scores_examples_alone = False


class Refusing(Exact):
    def statistics(self, gold, outputs, threads=1):
        raise InputError("It is not installed.")


class Crashing(Exact):
    def statistics(self, gold, outputs, threads=1):
        raise ZeroDivisionError


@pytest.fixture
def gold():
    references.calls = 0
    return Gold([Example(references=(text,)) for text in "abc"])


def scores(result):
    return {system: result.measure.score(matrix) for system, matrix in result.systems.items()}


def test_each_system_is_scored_on_the_examples_that_it_covers(gold):
    (result,) = evaluate_set(gold, [Exact()], SYSTEMS)

    assert scores(result) == {"right": 100, "patchy": 50}
    assert result.systems["patchy"].covered.tolist() == [True, False, True]


def test_references_are_prepared_once_for_all_metrics_systems_and_calls(gold):
    evaluate_set(gold, [Exact(), NeedsWholeSet()], SYSTEMS)
    evaluate_set(gold, [Exact()], SYSTEMS)

    assert references.calls == 1


def test_only_the_positions_are_scored_where_that_gives_the_same_scores(gold):
    alone, whole = evaluate_set(gold, [Exact(), NeedsWholeSet()], SYSTEMS, positions=[2, 0])

    assert (list(alone.positions), alone.systems["patchy"].rows[:, 0].tolist()) == ([2, 0], [0, 1])
    assert (list(whole.positions), whole.systems["patchy"].rows[:, 0].tolist()) == ([0, 1, 2], [1, 0, 0])


def test_the_signature_and_warnings_are_those_of_the_whole_set(gold):
    (result,) = evaluate_set(gold, [Exact()], SYSTEMS, positions=[1])

    assert (result.signature, result.warnings) == ("examples:3", ["There are only 3 examples."])


@pytest.mark.parametrize(("asked", "given"), [(7, 7), (None, available_threads())])
def test_a_metric_gets_the_threads_asked_for_or_one_per_core(gold, asked, given):
    (result,) = evaluate_set(gold, [Exact()], SYSTEMS, threads=asked)

    assert result.systems["right"].rows[0, 2] == given


def test_progress_names_the_metric_and_the_system(gold):
    heard = []

    evaluate_set(gold, [Exact()], SYSTEMS, on_progress=lambda metric, *rest: heard.append((metric.name, *rest)))

    assert heard == [("exact", system, done / 3) for system in SYSTEMS for done in (1, 2, 3)]


def test_a_metric_that_fails_stops_the_evaluation(gold):
    with pytest.raises(InputError, match="not installed"):
        evaluate_set(gold, [Refusing(), Exact()], SYSTEMS)


def test_with_a_listener_for_failures_the_other_metrics_go_on(gold):
    failures = {}

    results = evaluate_set(gold, [Refusing(), Exact()], SYSTEMS, on_failure=failures.__setitem__)

    assert [result.metric for result in results] == [Exact()]
    assert {metric: str(error) for metric, error in failures.items()} == {Refusing(): "It is not installed."}


def test_a_bug_in_a_metric_is_not_taken_for_a_failure_that_users_can_mend(gold):
    with pytest.raises(ZeroDivisionError):
        evaluate_set(gold, [Crashing()], SYSTEMS, on_failure=lambda metric, error: None)


def test_lists_of_strings_are_scored_without_an_object_per_output(monkeypatch):
    monkeypatch.setattr(Output, "__init__", lambda *arguments: pytest.fail("An Output was made."))

    assert scoring.score("chrf", ["the same text"], ["the same text"]).corpus == 100

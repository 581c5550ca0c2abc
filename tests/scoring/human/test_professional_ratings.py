"""The public MQM ratings give the figures of the standard tools, also after a round trip."""

import json
from collections import Counter
from dataclasses import astuple

import pytest

from scoring.formats.files import InputFile
from scoring.human.agreement import agreement
from scoring.human.formats.jsonl import rating_lines, read_ratings
from scoring.human.formats.mqm_reader import read_mqm
from scoring.human.formats.mqm_writer import mqm_lines
from scoring.human.scores import system_scores
from scoring.human.weights import MQM_WEIGHTS, Weights


@pytest.fixture(scope="module")
def expected(shared_data):
    return json.loads((shared_data / "mqm" / "expected.json").read_text())


@pytest.fixture(scope="module")
def rated(shared_data, expected):
    return read_mqm(InputFile.from_path(shared_data / "mqm" / expected["file"]), reference="refA")


def test_everything_in_the_file_is_read(rated, expected):
    counts, examples = expected["counts"], rated.dataset.examples
    sides = Counter(span.side for rating in rated.ratings for span in rating.spans if span.start is not None)
    checks = Counter(passed for rating in rated.ratings for passed in rating.checks)
    assert (len(examples), len(rated.ratings)) == (counts["segments"], counts["ratings"])
    assert len({example.document for example in examples}) == counts["documents"]
    assert sides == {"target": counts["target_spans"], "source": counts["source_spans"]}
    assert {"Found": checks[True], "Missed": checks[False]} == counts["attention_checks"]
    assert rated.dataset.warnings == []


def test_system_scores_are_the_expected_ones(rated, expected):
    assert system_scores(rated.ratings, MQM_WEIGHTS.penalty) == pytest.approx(expected["mqm_by_system"], abs=1e-6)


def test_other_weights_give_other_scores(rated, expected):
    weights = Weights(rule for rule in MQM_WEIGHTS.rules if rule.weight)
    theirs = expected["mqm_by_system_without_zero_weight_categories"]
    assert system_scores(rated.ratings, weights.penalty) == pytest.approx(theirs, abs=1e-6)


def test_agreement_is_the_expected_one(rated, expected):
    ours, (*overall, pairs) = agreement(rated.ratings), expected["agreement"].values()
    assert [ours.alpha, ours.major_alpha, ours.kappa, ours.span_f1] == pytest.approx(overall, abs=1e-6)
    for pair, theirs in zip(ours.pairs, pairs, strict=True):
        assert [*astuple(pair), pair.span_f1] == pytest.approx(list(theirs.values()), abs=1e-6)


@pytest.mark.parametrize(("write", "read"), [(mqm_lines, read_mqm), (rating_lines, read_ratings)])
def test_writing_and_reading_changes_nothing(rated, write, read):
    again = read(InputFile.from_bytes("again", "".join(write(rated.records())).encode()), reference="refA")
    assert again.ratings == rated.ratings
    assert (again.dataset.examples, again.dataset.systems) == (rated.dataset.examples, rated.dataset.systems)

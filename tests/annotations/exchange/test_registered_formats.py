"""Which of the formats that apps register a set or a session is offered."""

import pytest

from annotations.exchange.exports.finished_work import FinishedWork
from annotations.exchange.exports.formats import formats_of
from annotations.models import AnnotationSession
from evalhub.benchmarks.models import EvalSet, Task

USUAL = ["jsonl", "csv", "mqm", "brat", "ratings"]


def offered(kind, protocol=None):
    session = AnnotationSession(protocol=protocol) if protocol else None
    return formats_of(FinishedWork(EvalSet(task=Task(kind=kind)), [], session))


@pytest.mark.parametrize(
    ("protocol", "names"), [(None, USUAL), ("mqm", USUAL), ("relevance", ["jsonl", "csv", "dense"])]
)
def test_a_protocol_with_formats_of_its_own_gets_only_those(protocol, names):
    assert list(offered("ranking", protocol)) == names


def test_a_kind_replaces_a_format_on_its_own_sets_only():
    tuples, texts = offered("oie"), offered("generation")

    assert list(tuples) == list(texts) == USUAL
    assert [name for name in USUAL if tuples[name] != texts[name]] == ["brat"]

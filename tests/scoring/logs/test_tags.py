"""Which fields of a log's samples become tags."""

import pytest

from scoring.errors import InputError
from scoring.formats.inputs import ReadOptions
from tests.fixtures.files import tree
from tests.fixtures.lm_eval import Task, chosen, run
from tests.fixtures.reading import read_tree

COUNT = 12


def tags(fields, columns=""):
    """Those of the first example. `fields` gives an example's fields by its place, and even ones have the answer A."""
    lines = [chosen(at, {"A": -1, "B": -2}, at % 2, {"n": at, **fields(at)}, acc=1 - at % 2) for at in range(COUNT)]
    (dataset,) = read_tree(tree(run("m", {"t": Task(lines)})), ReadOptions(columns=columns))
    return dataset.examples[0].tags


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        (lambda at: {"subject": ["law", "art", "tax"][at % 3]}, ("law",)),
        (lambda at: {"meta": {"Difficulty": 1 + at % 3}}, ("Difficulty: 1",)),
        (lambda at: {"topics": ["law", "tax"] if at < 5 else ["art"]}, ("law", "tax")),
        (lambda at: {"region": "north" if at < 6 else "south"}, ("north",)),
        (
            lambda at: {"topic": "law" if at < 6 else "art", "field": "law" if at < 3 else "tax"},
            ("topic: law", "field: law"),
        ),
    ],
)
def test_short_fields_with_few_values_are_tags(fields, expected):
    assert tags(fields) == expected


@pytest.mark.parametrize(
    "fields",
    [
        lambda at: {"subject": "law"},
        lambda at: {"subject": f"subject {at}"},
        lambda at: {"subject": "long " * 20 + str(at % 3)},
        lambda at: {"points": at % 3},
        lambda at: {"answerKey": "first" if at % 3 else "second"},
        lambda at: {"category": "AB"[at % 2]},
        lambda at: {"type": ["sound", "flawed"][at % 2]},
        lambda at: {"subject": float("nan") if at % 3 else None},
    ],
    ids=["constant", "unique", "long", "number", "named as answer", "is answer", "decides answer", "missing"],
)
def test_other_fields_are_not(fields):
    assert tags(fields) == ()


def test_the_user_adds_any_field_by_its_path_and_takes_a_default_away():
    def fields(at):
        return {"subject": ["law", "art", "tax"][at % 3], "info": {"points": [at % 3]}}

    assert tags(fields, "tag=doc.info.points.0") == ("law", "points: 0")
    assert tags(fields, "tag=info.points,skip=Subject") == ("points: 0",)


def test_a_field_that_no_sample_has_is_refused_with_those_that_there_are():
    with pytest.raises(InputError, match=r"field 'topic'.*: n, subject\."):
        tags(lambda at: {"subject": "law"}, "tag=topic")

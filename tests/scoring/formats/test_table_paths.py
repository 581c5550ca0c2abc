"""`--columns` reaches into nested JSON and Parquet, for every role."""

import io

import pyarrow
import pyarrow.parquet
import pytest

from scoring.errors import InputError
from scoring.formats.base import Role
from scoring.formats.cells import ABSENT, value_at
from scoring.formats.claims import choose_format
from scoring.formats.files import InputFile
from scoring.formats.inputs import ReadOptions
from scoring.formats.reading import Handed
from scoring.formats.reading import read as read_handed
from scoring.formats.unclear_columns import UnclearColumns
from tests.scoring.formats.ferry_table import FRENCH, OURS, RIGHT, references, table
from tests.scoring.formats.test_tables import jsonl, outputs, read


def row(at, response):
    item = {"key": f"q{at}", "text": FRENCH[at], "golds": [{"value": RIGHT[at]}, {"value": "other"}]}
    about = {"topic": "boats", "hard": at == 0, "file": "ab"[at // 2], "judge": {"f1": at / 2}}
    return {"item": item, "about": about, "response": response}


def reply(text):
    return {"choices": [{"text": text}]}


def parquet(rows):
    content = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), content)
    return content.getvalue()


WRITERS = {"t.jsonl": jsonl, "t.parquet": parquet}
PATHS = "id=item.key,src=item.text,ref=item.golds.*.value,pred=response.choices.0.text"


@pytest.mark.parametrize("name", WRITERS)
def test_every_role_takes_a_path(name):
    content = WRITERS[name]([row(at, reply(text)) for at, text in enumerate(OURS)])

    dataset = read(
        {name: content}, columns=f"{PATHS},tag=about.topic,tag=about.hard,doc=about.file,score=about.judge.f1"
    )

    first = dataset.examples[0]
    assert (first.facts, first.sources, first.references) == ({"id": "q0"}, (FRENCH[0],), (RIGHT[0], "other"))
    assert (first.tags, [each.document for each in dataset.examples]) == (("boats", "hard: true"), ["a", "a", "b"])
    assert [(each.name, each.values) for each in dataset.systems[0].scores] == [("f1", [0, 0.5, 1])]
    assert (outputs(dataset), dataset.warnings) == ({"t": OURS}, [])


@pytest.mark.parametrize("name", WRITERS)
@pytest.mark.parametrize("failed", [None, {"choices": []}, reply(None)])
def test_a_path_that_is_absent_or_null_is_a_missing_output(name, failed):
    content = WRITERS[name]([row(0, failed), row(1, reply("")), row(2, reply("c"))])

    dataset = read({name: content}, columns=PATHS)

    assert outputs(dataset) == {"t": [None, "", "c"]}
    assert "without an output, which are left out of its scores: 1, first at id q0" in dataset.warnings[-1]


@pytest.mark.parametrize(
    ("path", "found"),
    [
        ("by.gpt-4.1.text", "new"),
        ("by.gpt-4.text", "old"),
        ("all.-1.a", "2"),
        ("all.*.a", ["1", "2"]),
        ("all.3", ABSENT),
    ],
)
def test_paths_pass_keys_with_dots_and_lists(path, found):
    value = {"by": {"gpt-4": {"text": "old"}, "gpt-4.1": {"text": "new"}}, "all": [{"a": "1"}, {"b": ""}, {"a": "2"}]}

    assert value_at(value, path) == found


def test_one_line_of_nested_objects_is_one_example():
    assert outputs(read({"t.jsonl": jsonl([row(0, reply("a"))])}, columns=PATHS)) == {"t": ["a"]}


def test_an_index_may_stand_in_brackets():
    content = jsonl(row(at, reply(text)) for at, text in enumerate(OURS))

    assert outputs(read({"t.jsonl": content}, columns="ref=item.golds[].value,pred=response.choices[0].text")) == {
        "t": OURS
    }


@pytest.mark.parametrize(
    ("path", "message"),
    [
        ("response.choices.0.txt", r"Under 'response\.choices\.0' it has 'text'\."),
        ("response.choices.text", "it has a list, whose entries are numbered from 0 to 0"),
    ],
)
def test_a_mistyped_path_is_told_what_is_there(path, message):
    with pytest.raises(UnclearColumns, match=message):
        read({"t.jsonl": jsonl([row(0, None), row(1, reply("b"))])}, columns=f"ref=item.text,pred={path}")


def test_paths_are_offered_although_the_first_request_failed():
    file = InputFile.from_bytes("t.jsonl", jsonl([row(0, None), row(1, reply("b"))]).encode())

    with pytest.raises(InputError, match=r"'item\.golds\.0\.value'.*prediction=response\.choices\.0\.text"):
        read_handed(Handed(file), ReadOptions())
    header = choose_format(file, Role.GOLD, ReadOptions()).preview(file, ReadOptions()).header
    assert header[-2:] == ["about.judge.f1", "response.choices.0.text"]


def test_an_answer_inside_the_input_is_no_source():
    rows = [{"input": {"question": "Who is it?", "answer": "It is Ada"}, "output": "Ada"}] * 2

    assert read({"t.jsonl": jsonl(rows)}, columns="ref=input.answer").examples[0].sources == ("Who is it?",)


def test_scores_whose_paths_end_alike_keep_their_paths_as_names():
    rows = [{"ref": "a", "hyp": "b", "match": {"value": 0}, "f1": {"value": 0.5}}] * 2

    (system,) = read({"t.jsonl": jsonl(rows)}, columns="score=match.value,score=f1.value").systems

    assert [each.name for each in system.scores] == ["match.value", "f1.value"]


def test_figures_of_several_fields_are_different_tags():
    content = table({"ref": "a", "level": "2", "round": "2"})

    assert read({"t.csv": content}, columns="tag=level,tag=round").examples[0].tags == ("level: 2", "round: 2")


@pytest.mark.parametrize("name", ["ground_truth", "gold", "expected_answer"])
@pytest.mark.parametrize("right", [RIGHT, "123"])
def test_an_answer_beside_the_right_one_is_never_taken_for_a_reference(name, right):
    files = {"t.csv": table({"question": FRENCH, "answer": OURS, name: right})}

    with pytest.raises(UnclearColumns, match=f"--columns reference={name},prediction=answer"):
        read(files)
    dataset = read(files, columns=f"reference={name},prediction=answer")
    assert (references(dataset)[0], outputs(dataset)) == ((right[0],), {"answer": OURS})

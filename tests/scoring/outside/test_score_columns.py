"""The columns `score_NAME` of a table: beside outputs, alone, and for a set that is already known."""

import re
from io import BytesIO

import pyarrow
import pyarrow.parquet
import pytest

from scoring.data import Example, Output
from scoring.errors import InputError
from scoring.formats.inputs import ReadOptions
from scoring.formats.reading import Handed, Target, read
from tests.fixtures.score_files import alone, inputs, scores_in

LONG = "system,id,score_GPT4.1\nA,x,0.5\nA,y,\nB,y,2\nB,x,-1\n"
IN_LONG = {("A", "GPT4.1"): [0.5, None], ("B", "GPT4.1"): [-1, 2]}
EXAMPLES = [Example(references=(text,), facts={"id": id_}) for id_, text in (("x", "one"), ("y", "two"))]
STORED = {"A": lambda: [Output("a one"), Output("a two")], "B": lambda: [Output("b one"), Output("b two")]}


def parquet(**columns):
    pyarrow.parquet.write_table(pyarrow.table(columns), content := BytesIO())
    return content.getvalue()


def joined(handed, examples=EXAMPLES, **options):
    reading = read(handed, ReadOptions(**options), Target("generation", "set", lambda: examples, STORED))
    return scores_in(reading.systems) | {
        (system, score.name): list(score.values) if score.whole is None else score.whole
        for system, scores in reading.scores.items()
        for score in scores
    }


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("t.csv", LONG, IN_LONG),
        ("t.txt", LONG.replace(",", "\t"), IN_LONG),
        ("t.csv", "Scores of May\n\n" + LONG.replace(",", ";").replace("0.5", "0,5").replace("\n", "\r\n"), IN_LONG),
        ("t.csv", "Model,Score_ok,score_p\nA,True,85%\nA,false,NA\n", {("A", "ok"): [1, 0], ("A", "p"): [0.85, None]}),
        ("t.csv", "system,score_bleu\nA,1\nA,2\n", {("A", "bleu"): [1, 2]}),
        ("t.csv", "ref,pred,score_BLEU\na,b,1\nc,d,\n", {("t", "BLEU"): [1, None]}),
        ("t.csv", "system,ref,mt,score_Q\nA,r,a,1\nB,r,b,2\n", {("A", "Q"): [1], ("B", "Q"): [2]}),
        ("t.csv", "ref,pred_A,pred_A-2,score_Q_A,score_Q_A-2\nr,a,b,1,2\n", {("A", "Q"): [1], ("A-2", "Q"): [2]}),
        ("t.jsonl", '{"system":"A","score_Q":1e-3}\n{"system":"A","score_Q":null}', {("A", "Q"): [0.001, None]}),
        ("t.parquet", parquet(system=["A", "A"], score_Q=[0.1, None]), {("A", "Q"): [0.1, None]}),
    ],
)
def test_table_gives_its_scores_without_a_warning(name, content, expected):
    dataset = alone(name, content)
    assert (scores_in(dataset.systems), dataset.warnings) == (expected, [])


def test_scores_keep_the_order_of_their_columns():
    (system,) = alone("t.csv", "system,score_Z,score_A\nS,,1\nS,2,3\n").systems
    assert [score.name for score in system.scores] == ["Z", "A"]


def test_table_without_texts_has_documents_and_tags_but_no_metrics():
    dataset = alone("t.csv", "system,id,document,tag,score_Q\nA,1,d,news,1\nB,1,d,NEWS,2\n")
    assert dataset.examples == [Example(tags=("news",), document="d", facts={"id": "1"})]
    assert (dataset.metrics, dataset.reference_names, dataset.source_names) == ((), (), ())


@pytest.mark.parametrize(
    ("content", "warning"),
    [
        ("ref,pred,score_reason\na,b,It is fine.\n", "columns that were not read: 'score_reason'"),
        ("ref,score_difficulty\na,1\n", "columns that were not read: 'score_difficulty'"),
        ("ref,pred_A,pred_B,score_Q\nr,a,b,1\n", "'score_Q' was not read, .* as score_Q_A would"),
    ],
)
def test_column_that_gives_no_scores_is_named(content, warning):
    dataset = alone("t.csv", content)
    assert not scores_in(dataset.systems)
    assert re.search(warning, "".join(dataset.warnings))


@pytest.mark.parametrize(
    ("name", "content", "refusal"),
    [
        ("t.csv", LONG.replace("-1", "NaN"), "line 5: 'score_GPT4.1' must be a finite number"),
        ("t.csv", LONG.replace("-1", "failed"), "line 5: .* not 'failed'"),
        ("t.csv", LONG + "B,x,3\n", "line 6: has a second row for the id x"),
        ("t.csv", "system,score_Q\nA,1\nA,2\nB,3\n", "line 4: has 1 rows for B, but 2 for A"),
        ("t.csv", "system,id,score_Q\nA,1,\n", "holds no scores"),
        ("t.csv", "English,Ours,score_Q\nyes,ja,1\n", "'English', which could hold"),
        ("t.jsonl", '{"system":"A","score_Q":1}\n{"system":"A","score_Q":NaN}', "line 2: .* not NaN"),
        ("t.json", '[{"system":"A","score_Q":1},{"system":"A","score_Q":Infinity}]', "row 2: .* not infinity"),
        ("t.parquet", parquet(system=["A", "A"], score_Q=[1.0, float("nan")]), "row 2: .* not NaN"),
    ],
)
def test_fault_in_a_table_is_refused(name, content, refusal):
    with pytest.raises(InputError, match=refusal):
        alone(name, content)


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("t.csv", LONG, IN_LONG),
        ("t.csv", "system,score_Q\nB,1\nA,3\nB,2\nA,4\n", {("A", "Q"): [3, 4], ("B", "Q"): [1, 2]}),
        ("t.csv", "id,score_Q_A,score_Q_B\ny,1,2\n", {("A", "Q"): [None, 1], ("B", "Q"): [None, 2]}),
        ("b.csv", "score_Q\n1\n2\n", {("B", "Q"): [1, 2]}),
        ("t.csv", "system,score_Q\nA,1\nB,2\n", {("A", "Q"): 1, ("B", "Q"): 2}),
    ],
)
def test_table_of_scores_alone_joins_the_stored_set(name, content, expected):
    files = inputs({name: content})
    assert joined(Handed(*files)) == joined(Handed(scores=files)) == expected


def test_columns_of_other_names_can_be_given_the_role():
    files = inputs({"A.QE.csv": "id,score\nx,1\n", "B.csv": "id,comet\nx,2\n"})
    assert joined(Handed(scores=files[:1])) == {("A", "QE"): [1, None]}
    assert joined(Handed(scores=files[1:]), columns="score=comet") == {("B", "comet"): [2, None]}


def test_ids_that_number_the_rows_place_them_in_a_set_without_ids():
    files = inputs({"A.csv": "id,score_Q\n2,20\n1,10\n"})
    assert joined(Handed(scores=files), [Example(references=("r",))] * 2) == {("A", "Q"): [10, 20]}


@pytest.mark.parametrize(
    ("content", "refusal"),
    [
        (LONG + "C,x,1\n", "line 6: has scores for the system 'C'"),
        (LONG + "A,z,1\n", "line 6: has the id z, which no example has"),
        ("system,score_Q\nA,1\nA,2\nA,3\n", "line 4: has 3 rows for A, but the set has 2"),
        ("system,mt,score_Q\nA,a  one,1\nA,b two,2\n", "line 3: scores another text than the output of A"),
        ("system,id,value\nA,x,1\n", "has no column of scores.*--columns score=NAME"),
    ],
)
def test_table_that_does_not_fit_the_stored_set_is_refused(content, refusal):
    with pytest.raises(InputError, match=refusal):
        joined(Handed(scores=inputs({"t.csv": content})))


def test_new_outputs_come_with_their_scores():
    outputs, numbers = inputs({"C.csv": "id,pred,score_Q\ny,c two,2\nx,c one,1\n", "R.txt": "3\n4\n"})
    assert joined(Handed(predictions=[outputs], scores=[numbers])) == {("C", "Q"): [1, 2], ("C", "R"): [3, 4]}


def test_numbers_without_a_role_are_not_stored_as_outputs():
    with pytest.raises(InputError, match=r"scores \(--scores\) or outputs"):
        joined(Handed(*inputs({"A.txt": "0.3\n0.4\n"})))

"""Files of ratings through the one reader, and what `evalhub score` makes of them. Penalties are worked out by hand."""

import csv
import io
import json

import openpyxl
import pyarrow as pa
import pytest
from pyarrow import parquet

from scoring.errors import InputError
from scoring.evaluation.datasets import score_dataset
from scoring.formats.files import InputFile
from scoring.formats.inputs import ReadOptions
from scoring.formats.reading import Handed, read
from tests.fixtures.files import lines, tree

HEADER = ["system", "doc", "doc_id", "seg_id", "rater", "source", "target", "category", "severity"]
ROWS = [
    ["A", "talk", "1", "1", "r1", "Name: Ann", "Name:\t<v>Ann</v>", "Accuracy/Mistranslation", "Major"],
    ["a", "Talk", "1", "1", "R1", "Name: Ann", "Name<v>:</v>\tAnn", "Fluency/Punctuation", "Minor"],
    ["A", "talk", "2", "2", "r1", 'Say "yes", please', '"Ja, bitte"', "No-error", "No-error"],
    ["B", "talk", "1", "1", "r1", "Name: <v>Ann</v>", "Name:", "Accuracy/Omission", "Minor"],
    ["B", "talk", "2", "2", "r1", 'Say "yes", please', '"Ja, bitte"', "No-error", "No-error"],
]
APPRAISE = [
    ["engces01", "ende-tutorial1", "1000001", "TGT", "eng", "ces", "0", "ende-tutorial1", "False", "[]", "1.5", "1.5"],
    ["engces01", "ours", "7", "BAD", "eng", "ces", "35", "news#bad", "False", '[{"start_i":8,"end_i":9}]', "2", "3"],
]
APPRAISE_HEADER = "user,system,itemId,itemType,srcLang,trgLang,score,doc,whole,spans,start,end\n"


def written(rows, delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue()


def raw(rows):
    """As Google writes them: only a text with a tab is quoted."""
    return lines("\t".join(f'"{cell}"' if "\t" in cell else cell for cell in row) for row in rows)


def file(name, text):
    return InputFile.from_bytes(name, text.encode())


def scores(name, text, **options):
    (dataset,) = read(Handed(file(name, text)), ReadOptions(**options)).sets
    return score_dataset(dataset, threads=1).scores


LAYOUTS = {
    "published.tsv": raw([HEADER, *ROWS]),
    "no_header.txt": raw(ROWS),
    "metadata.tsv": raw([[*HEADER, "metadata"], *([*row, '{"timestamp":1}'] for row in ROWS)]),
    "comments.tsv": raw([HEADER, *ROWS[:-1], [*ROWS[-1], "minor"]]),
    "quoted.tsv": written([HEADER, *ROWS], "\t"),
    "reversed.csv": written([row[::-1] for row in [HEADER, *ROWS]], ";"),
    "commas.txt": written([HEADER, *ROWS]),
    "ratings": raw([HEADER, *ROWS]),
    "one_number.csv": written([row[:1] + row[3:] for row in [HEADER, *ROWS]]),
    "rows.jsonl": lines(json.dumps({**dict(zip(HEADER, row, strict=True)), "metadata": {"a": 1}}) for row in ROWS),
}


@pytest.mark.parametrize("name", LAYOUTS)
@pytest.mark.parametrize("in_folder", [False, True])
def test_mqm_ratings_give_the_same_texts_and_penalties_in_every_layout(name, in_folder):
    whole = tree({name: LAYOUTS[name]}) if in_folder else file(name, LAYOUTS[name])
    (dataset,) = read(Handed(whole), ReadOptions()).sets

    texts = {system.name: [output.text for output in system.outputs] for system in dataset.systems}
    assert texts == {"A": ["Name:\tAnn", '"Ja, bitte"'], "B": ["Name:", '"Ja, bitte"']}
    assert score_dataset(dataset).scores == {"A": {"mqm": pytest.approx(2.55)}, "B": {"mqm": 0.5}}
    assert dataset.warnings == []


@pytest.mark.parametrize("name", ["r.parquet", "r.xlsx"])
def test_mqm_ratings_may_be_in_a_table_whose_ids_are_numbers(name, tmp_path):
    rows, path = [[*row[:2], int(row[2]), float(row[3]), *row[4:], None] for row in ROWS], tmp_path / name
    header = [*HEADER, "comment"]
    if path.suffix == ".parquet":
        parquet.write_table(pa.table(dict(zip(header, zip(*rows, strict=True), strict=True))), path)
    else:
        book = openpyxl.Workbook()
        for row in [header, *rows]:
            book.active.append(row)
        book.save(path)

    (dataset,) = read(Handed(InputFile.from_bytes(name, path.read_bytes())), ReadOptions()).sets

    assert [output.text for output in dataset.systems[0].outputs] == ["Name:\tAnn", '"Ja, bitte"']
    assert score_dataset(dataset).scores == {"A": {"mqm": pytest.approx(2.55)}, "B": {"mqm": 0.5}}


@pytest.mark.parametrize(
    ("category", "severity", "penalty"),
    [
        ("Style/Awkward", "trivial", 0.1),
        ("Style/Awkward", "Neutral", 0),
        ("Accuracy/Omission", "critical", 5),
        ("Source error/-", "Minor", 1),
        ("Source issue", "major", 0),
        ("Non-translation!", "Major", 25),
        ("no-error", "no-error", 0),
        ("Found", "HOTW-test", 0),
    ],
)
def test_every_severity_of_googles_tools_has_its_weight(category, severity, penalty):
    assert scores("r.tsv", raw([ROWS[2], [*ROWS[2][:7], category, severity]])) == {"A": {"mqm": penalty}}


@pytest.mark.parametrize("row", [ROWS[0], [*ROWS[0][:7], "No-error", "No-error"]])
def test_a_tab_in_a_text_without_quotes_is_refused_with_its_line(row):
    with pytest.raises(InputError, match="line 2: has a cell too many"):
        scores("r.tsv", raw([HEADER]) + lines(["\t".join(row)]))


def test_with_a_reference_the_metrics_stand_beside_the_penalty():
    found = scores("r.tsv", raw(ROWS), reference="a", metrics=("wer",))

    # B lacks one of the four words.
    assert found["B"] == {"mqm": 0.5, "wer": 25}


def test_metrics_without_a_reference_are_refused():
    with pytest.raises(InputError, match=r"no references for metrics.*\(--reference\)"):
        scores("r.tsv", raw(ROWS), metrics=("bleu",))


def test_further_outputs_cannot_be_lined_up_with_ratings():
    with pytest.raises(InputError, match="takes no further outputs"):
        read(Handed(gold=[file("r.tsv", raw(ROWS))], predictions=[file("c.txt", "a\nb\n")]), ReadOptions())


def rating(rater, session, **more):
    details = {"session": {"id": session, "name": "Study"}, **more.pop("details", {})}
    return json.dumps({"system": "A", "segment": 1, "rater": rater, "target": "Ja", "details": details, **more})


def test_each_session_is_scored_by_its_own_protocol_weights_and_adjudications():
    dear = {"category": "Other", "severity": "minor", "details": {"class_weights": {"Other": 7}}}
    text = lines(
        [
            rating("r1", 1, spans=[]),
            rating("lead (adjudication)", 1, spans=[dear], details={"adjudication": True}),
            rating("r2", 2, score=60),
            rating("r3", 2, score=70),
            rating("r4", 3, spans=[{"severity": "major"}]),
        ]
    )

    assert scores("r.jsonl", text) == {"A": {"mqm": 7, "score": 65, "mqm_3": 5}}


def test_a_table_of_outputs_with_like_columns_is_no_file_of_ratings():
    header = ["system", "doc", "doc_id", "seg_id", "source", "target", "prediction", "comment", "mood"]
    row = ["A", "talk", "first", "1", "Yes", "Ja gut", "Ja", "", "neutral"]

    assert scores("t.tsv", raw([header, row]), metrics=("wer",)) == {"A": {"wer": 50}}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("esa.csv", written(APPRAISE)),
        ("esa.csv", APPRAISE_HEADER + written(APPRAISE)),
        ("esa.csv", written([row[::-1] for row in [APPRAISE_HEADER.strip().split(","), *APPRAISE]])),
        ("pred_esa.txt", written(APPRAISE, "\t")),
    ],
    ids=["bare", "header", "reversed", "text"],
)
def test_an_appraise_export_is_refused_as_what_it_is_in_every_role(name, text):
    export, two_lines = file(name, text), file("ref_A.txt", "a\nb\n")
    beside = {"set/ref_A.txt": "a\nb\n"} if name.startswith("pred") else {}

    for handed in (
        Handed(export),
        Handed(tree({f"set/{name}": text, **beside})),
        Handed(gold=[export], predictions=[two_lines]),
        Handed(gold=[two_lines], predictions=[export]),
    ):
        with pytest.raises(InputError, match="is an export of ratings from Appraise"):
            read(handed, ReadOptions())

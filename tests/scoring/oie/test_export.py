"""JSONL, brat and CSV: what is written, and that the first two come back."""

import csv
import io
import zipfile
from dataclasses import replace

import pytest

from evalhub.presentation.tables import csv_lines
from scoring.data import Example, Part, Relation
from scoring.errors import InputError
from scoring.formats.files import InputFile
from scoring.formats.inputs import ReadOptions, SetFiles
from scoring.oie.formats import brat_writer, table
from scoring.oie.formats.jsonl import jsonl_lines
from scoring.oie.formats.labels import Label, Sheet, labels_in
from scoring.oie.tuples import relation_of, relations_in
from tests.scoring.oie.helpers import file, kind, read_outputs, read_set, scores, texts

TURNED = Relation(Part("turned off", ((4, 10), (21, 24))), (Part("Ann", ((0, 3),)), Part("the radio", ((11, 20),))))
NURSE = Relation(Part("is"), (Part("Zoé", ((2, 5),)), Part('a "good"\tnurse', ((8, 15),))), key="k1")
EXAMPLES = [
    Example(("🙂 Zoé , a nurse , left .",), relations=(NURSE,)),
    Example(("Nothing here .",)),
    Example(("Ann turned the radio off .",), relations=(TURNED, replace(TURNED, extra={"confidence": 0.25}))),
]
LABELS = {
    0: [
        Label(("wrong", "my-own"), "on the tuple", 0),
        Label((), 'text="not the text"', 0, part="subject"),
        Label(("wrong_boundaries", "redundant"), "too short", 0, part="object"),
    ],
    2: [Label(("uninformative",), "", 1, part="predicate")],
}
MISSED = {**LABELS, 2: [*LABELS[2], Label(("missing",), "easy", missed=TURNED)]}


def sheets(labels):
    return [Sheet.of_gold(example, labels.get(position, ())) for position, example in enumerate(EXAMPLES)]


def as_jsonl(sheets):
    return file("".join(jsonl_lines(sheets)), "export.jsonl")


def as_brat(sheets):
    return file(b"".join(brat_writer.brat_zip([("export", sheets)])), "export.zip")


@pytest.mark.parametrize("export", [as_jsonl, as_brat])
def test_gold_and_its_labels_round_trip(export):
    dataset = read_set(export(sheets(LABELS)))

    assert dataset.examples == EXAMPLES
    assert labels_in(dataset.report) == LABELS


@pytest.mark.parametrize("export", [as_jsonl, as_brat])
def test_outputs_round_trip_with_labels_on_missed_gold(export):
    system = read_outputs(export(sheets(MISSED)), EXAMPLES)

    assert [tuple(relations_in(output)) for output in system.outputs] == [each.relations for each in EXAMPLES]
    assert labels_in(system.report) == MISSED


def test_jsonl_keeps_tags_groups_facts_and_who_labelled():
    example = replace(EXAMPLES[0], tags=("long",), group="g", document="d", facts={"sentence_ids": ["7"], "year": 2020})
    labels = [Label(("wrong",), "two\nlines", 0, details={"annotator": "rater1"})]

    dataset = read_set(as_jsonl([Sheet.of_gold(example, labels)]))

    assert (dataset.examples, labels_in(dataset.report)) == ([example], {0: labels})


@pytest.mark.parametrize("export", [as_jsonl, as_brat])
@pytest.mark.parametrize(
    ("gold", "system"),
    [("carb/gold_test.tsv", "carb/systems/openie5.txt"), ("benchie/gold_en.txt", "benchie/systems/minie.txt")],
)
def test_exported_public_sets_score_as_before(shared_data, export, gold, system):
    gold, system = (InputFile.from_path(shared_data / "oie" / path) for path in (gold, system))
    examples = read_set(gold).examples[:100]
    outputs = read_outputs(system, examples).outputs

    again = read_set(
        export(list(map(Sheet.of_gold, examples))), systems=[export(list(map(Sheet.of_output, examples, outputs)))]
    )

    for metric in kind().default_metrics(examples):
        assert scores(metric, again.examples, again.systems[0].outputs) == scores(metric, examples, outputs)


def test_brat_lines_follow_the_standoff_format():
    relations = [relation_of("turned off", "Ann", "the radio", "quietly")]
    labels = [Label(("wrong_boundaries",), "", 0, part="object"), Label((), "on\none line", 0)]

    lines = brat_writer.annotation_lines([Sheet(EXAMPLES[1], []), Sheet(EXAMPLES[2], relations, labels)])

    assert "".join(lines).splitlines() == [
        "T1\tArgument 15 18\tAnn",
        "T2\tRelation 19 25;36 39\tturned off",
        "T3\tArgument 26 35\tthe radio",
        "A1\tWrongBoundaries T3",
        "T4\tArgument 15 18\tAnn",
        "A2\tUnanchored T4",
        '#1\tAnnotatorNotes T4\ttext="quietly"',
        "E1\tRelation:T2 Subject:T1 Object:T3 Object2:T4",
        "#2\tAnnotatorNotes E1\ton one line",
    ]


def test_a_brat_collection_declares_the_classes_it_uses():
    archive = zipfile.ZipFile(io.BytesIO(as_brat(sheets(LABELS)).content()))

    assert archive.namelist() == ["export.txt", "export.ann", "annotation.conf"]
    assert "Class-my-own\tArg:<ANY>\n" in archive.read("annotation.conf").decode()


TEXT = "Bo left .\n  Ann sold it .\n"
ANN = (
    "E1\tRelation:T1 Object:T3 Subject:T2\nT1\tRelation 16 20\tsold\nT2\tArgument 12 15\tAnn\nT3\tArgument 21 23\tit\n"
)


def read_pair(text, annotations):
    return read_set(file(text, "doc.txt"), file(annotations, "doc.ann")).examples


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_brat_lines_and_roles_may_come_in_any_order(line_end):
    examples = read_pair(TEXT.replace("\n", line_end), ANN.replace("\n", line_end))

    sold = Relation(Part("sold", ((4, 8),)), (Part("Ann", ((0, 3),)), Part("it", ((9, 11),))))
    assert [(each.sources, each.relations) for each in examples] == [
        (("Bo left .",), ()),
        (("Ann sold it .",), (sold,)),
    ]


def test_a_binary_brat_relation_has_its_type_for_a_predicate():
    examples = read_pair(TEXT, ANN + "R1\tOwns Arg1:T2 Arg2:T3\nN1\tReference T2 Wiki:1\tAnn\n")

    assert texts(examples[1].relations) == [("sold", "Ann", "it"), ("Owns", "Ann", "it")]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("E2\tRelation:T1 Subject:T9", "unknown id 'T9'"),
        ("T4\tArgument 20 99\tit", "outside doc.txt"),
        ("T4\tArgument 0 2\tAl", "says 'Al', but doc.txt has 'Bo'"),
        ("E2\tRelation:T1 Subject:T4\nT4\tArgument 0 2\tBo", "on one line"),
        ("T1\tArgument 0 2\tBo", "second time"),
    ],
)
def test_a_faulty_brat_line_is_named(line, cause):
    with pytest.raises(InputError, match=f"doc.ann, line 5: .*{cause}"):
        read_pair(TEXT, ANN + line)


def test_a_brat_pair_among_the_predictions_is_one_system():
    pair = {"mine.txt": file(TEXT, "mine.txt"), "mine.ann": file(ANN, "mine.ann")}

    dataset = kind().files.read_set(SetFiles("set", {}, pair, {"sentences": file(TEXT)}, {}), ReadOptions())

    assert [(system.name, system.report["kept"]) for system in dataset.systems] == [("mine", 1)]


def test_csv_has_a_row_per_label_and_no_formula():
    relations = [relation_of("=SUM(1)", "Ann", "it", "in May", confidence=-3.5), relation_of("left", "Bo")]
    labels = [Label(("wrong", "redundant"), "@odd", 0, part="object2"), Label(("missing",), missed=TURNED)]

    lines = csv_lines([table.COLUMNS, *table.table_rows("mine", [(2, Sheet(EXAMPLES[2], relations, labels))])])

    shown = ("tuple", "predicate", "objects", "confidence", "label_on", "label_text", "classes", "comment")
    assert [[row[name] for name in shown] for row in csv.DictReader(lines)] == [
        ["0", "'=SUM(1)", "it | in May", "-3.5", "object2", "in May", "wrong; redundant", "'@odd"],
        ["1", "left", "", "", "", "", "", ""],
        ["missed", "turned off", "the radio", "", "tuple", "", "missing", ""],
    ]

import csv
import io
import json
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring.data import Example, Output
from scoring.errors import InputError
from scoring.formats.files import InputFile
from scoring.human.formats.brat import brat_zip
from scoring.human.formats.jsonl import rating_lines, read_ratings
from scoring.human.formats.mqm_reader import read_mqm
from scoring.human.formats.mqm_writer import mqm_lines
from scoring.human.formats.records import Record
from scoring.human.ratings import ErrorSpan, Item, Rating
from scoring.human.scores import system_scores
from scoring.human.weights import MQM_WEIGHTS

HEADER = "system\tdoc\tdocSegId\tglobalSegId\trater\tsource\ttarget\tcategory\tseverity\tmetadata\t# Notes\n"
OLD_HEADER = "system\tdoc\tdoc_id\tseg_id\trater\tsource\ttarget\tcategory\tseverity\n"
ROWS = (
    'A\td\t10\t0\tr1\t"Good" day\t"😀" <v>gut\tAccuracy/Mistranslation\tMajor\t{"note": "why"}\n'
    'A\td\t10\t0\tr1\t"Good" <v>day</v>\t"😀" gut \tAccuracy/Omission\tMinor\tfree text\n'
    "A\td\t2\t0\tr1\tYes\tJa\tNo-error\tNo-error\n"
    "B\td\t2\t0\tr1\tYes\tJo\tMissed\tHOTW-test\t\n"
    "B\td\t2\t0\t\tYes\tJo\t\t\t{}\n"
)


def file(text):
    return InputFile.from_bytes("f.tsv", text.encode())


def row(target="Ja", category="Other", severity="Minor", last=""):
    return f"A\td\t1\t1\tr1\tYes\t{target}\t{category}\t{severity}\t{last}\n"


def saved_by_a_spreadsheet(text, delimiter="\t"):
    saved = io.StringIO()
    csv.writer(saved, delimiter=delimiter).writerows((line.split("\t") + [""] * 11)[:11] for line in text.split("\n"))
    return saved.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        HEADER + ROWS,
        OLD_HEADER + ROWS,
        ROWS,
        "\ufeff" + (HEADER.upper() + "\n" + ROWS).replace("\n", "\r\n"),
        "Ratings of May\n\n" + HEADER + ROWS + HEADER,
        saved_by_a_spreadsheet(HEADER + ROWS),
        ROWS.replace("No-error", "no_error").replace("HOTW-test", "hotw_test").replace("Major", "MAJOR"),
        ROWS.replace('{"note"', '{"clicks": "' + "x" * 300_000 + '", "note"'),
        "".join("\t".join((line.split("\t") + [""] * 2)[10::-1]) + "\n" for line in (HEADER + ROWS).splitlines()),
        ROWS.replace("\t2\t", "\t2.0\t", 1),
    ],
    ids=["new", "old", "no header", "windows", "title", "spreadsheet", "spelling", "metadata", "order", "floats"],
)
def test_an_mqm_file_reads_the_same_however_it_was_saved(text):
    rated = read_mqm(file(text))
    errors = (
        ErrorSpan(("Accuracy/Mistranslation",), "major", "target", 4, 7, comment="why"),
        ErrorSpan(("Accuracy/Omission",), "minor", "source", 7, 10, comment="free text"),
    )
    assert rated.ratings == [
        Rating(Item("A", 0), "r1"),
        Rating(Item("A", 1), "r1", errors),
        Rating(Item("B", 0), "r1", checks=(False,), check_only=True),
    ]
    assert [system.outputs for system in rated.dataset.systems] == [
        [Output("Ja"), Output('"😀" gut')],
        [Output("Jo"), None],
    ]
    assert [example.references for example in rated.dataset.examples] == [(), ()]
    assert system_scores(rated.ratings, MQM_WEIGHTS.penalty) == {"A": 3}


def test_a_system_can_be_the_reference():
    dataset = read_mqm(file(ROWS), reference="A").dataset
    assert [example.references for example in dataset.examples] == [("Ja",), ('"😀" gut',)]


def test_a_system_that_lacks_a_segment_cannot_be_the_reference():
    with pytest.raises(InputError, match=r"B has no text for 1 .* have them all: A\."):
        read_mqm(file(ROWS), reference="B")


def test_an_unknown_reference_is_refused_with_the_choices():
    with pytest.raises(InputError, match="It has: A, B"):
        read_mqm(file(ROWS), reference="C")


def test_offsets_follow_the_stored_text_where_rows_differ_in_spaces():
    rated = read_mqm(file(row("<v>Ja</v> so gut") + row(" Ja  so<v> gut </v>")))
    (record,) = rated.records()
    assert [record.marked(span) for span in record.rating.spans] == ["Ja", "gut"]


@pytest.mark.parametrize(
    ("damaged", "start", "marked"),
    [
        ("Der <v>Zug</v> Zug ist spat, der Zug.", 4, "Zug"),
        ("Der Zug <v>Zug</v> ist spat, der Zug.", 4, "Zug"),
        ("Der Zug ist spat, <v>der Zug</v>Zug.", 18, "der Zug"),
        ('"Der Zug ist spat, der <v>Zug</v>."', 22, "Zug"),
        ("Der Zug ist <v>spät</v>, der Zug.", None, ""),
        ("<v>„</v>Der Zug ist spat, der Zug.", None, ""),
        ("Der Zug ist spat, der Zug.<v>,</v>", None, ""),
    ],
)
def test_an_error_on_a_damaged_copy_counts_and_marks_its_own_words_or_none(damaged, start, marked):
    text = "Der Zug ist spat, der Zug."
    # One clean copy outweighs one that is longer.
    times = 2 if "ä" in damaged else 1

    rated = read_mqm(file(row(damaged, severity="Major") + row(text.replace("ist", "<v>ist</v>")) * times))

    (record,) = rated.records()
    first, second, *_ = record.rating.spans
    assert (record.target, first.start, record.marked(first), record.marked(second)) == (text, start, marked, "ist")
    assert bool(marked) != first.comment.endswith(": " + damaged.partition("<v>")[2].partition("</v>")[0])
    assert MQM_WEIGHTS.penalty(record.rating) == 5 + times
    assert "the rows of 1 of its items differ slightly" in rated.dataset.warnings[0]


def test_the_commonest_copy_of_a_source_is_kept_whatever_system_it_came_with():
    sources = {"A": "Take the <v>train</v>", "B": "Take the train.", "C": "Take the train."}

    rated = read_mqm(file("".join(name + row()[1:].replace("Yes", text) for name, text in sources.items())))

    record = next(rated.records())
    assert (record.source, record.marked(record.rating.spans[0])) == ("Take the train.", "train")


def test_two_spans_in_a_row_are_one_error_over_all_its_marked_words():
    """A stored session is known again by its spans, and 0.1.0 read them so."""
    (record,) = read_mqm(file(row("<v>Ja</v> so <v>gut</v>"))).records()
    assert [record.marked(span) for span in record.rating.spans] == ["Ja so gut"]


@pytest.mark.parametrize(("category", "penalty"), [("Source error", 5), ("Source error/-", 5), ("Source issue", 0)])
def test_only_the_newer_name_for_a_fault_of_the_source_is_free(category, penalty):
    (rating,) = read_mqm(file(row(category=category, severity="Major"))).ratings
    assert MQM_WEIGHTS.penalty(rating) == penalty


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (row() + row("Nein"), "line 2: the target is not that of line 1"),
        (row() + "A\td\t1\n", "line 2: has 3 tab-separated columns"),
        (row("a\tb", last="{}"), "line 1: has 11 tab-separated columns"),
        (saved_by_a_spreadsheet(ROWS, ";"), "line 1: has 1 tab-separated columns"),
        (row(category="", severity=""), "line 1: has neither category nor severity"),
        (HEADER.replace("rater", "who") + row(), "line 1: the header lacks rater"),
        (row("x" * 200_001), "line 1: has a text longer"),
        (HEADER, "holds no ratings"),
        (row(severity="Mayor"), "line 1: the severity 'mayor' has no weight"),
        (row("Teil 1") + row("Teil 2").replace("1\t1", "1\t2"), "line 2: the target is not that of line 1"),
    ],
    ids=range(10),
)
def test_a_broken_mqm_file_is_refused_with_its_line(text, message):
    with pytest.raises(InputError, match=f"f.tsv.*{message}"):
        read_mqm(file(text))


@st.composite
def records(draw):
    text = draw(st.lists(st.sampled_from([*'a "\t\n\r\u2028😀<>', "<v>", "</v>"]), max_size=8).map("".join)) + "."
    start = draw(st.integers(0, len(text) - 1))
    spans = (
        ErrorSpan(("Source issue", "Other"), "major", "target", start, draw(st.integers(start + 1, len(text)))),
        ErrorSpan((), "minor", "source", 0, 1, comment=text, details={"origin": "suggestion"}),
        ErrorSpan(("Accuracy/Omission",), "major", missing=True),
    )
    rating = Rating(Item("../A", 0), "r 1", spans[: draw(st.integers(0, 3))], 0, (True,), details={"seconds": 3})
    return Record(rating, Example((text,), ("ref",)), text)


@given(records())
def test_jsonl_keeps_a_rating_and_its_texts(record):
    (again,) = read_ratings(file("".join(rating_lines([record])))).records()
    assert (again.rating, again.source, again.target) == (record.rating, record.source, record.target)
    assert again.example.references == ("ref",)


@given(records())
def test_mqm_keeps_a_rating_and_says_when_it_alters_a_text(record):
    altered = set()
    (again,) = read_mqm(file("".join(mqm_lines([record], altered=altered)))).records()
    assert again.rating == record.rating
    assert bool(altered) == (again.target != record.target)


@given(records())
def test_brat_offsets_give_the_quoted_text_and_every_type_is_declared(record):
    archive = zipfile.ZipFile(io.BytesIO(b"".join(brat_zip([record]))))
    files = {name: archive.read(name).decode() for name in archive.namelist()}
    assert files["r_1/_._A/000001.txt"] == record.target
    entities = [(name, line) for name in files if name.endswith(".ann") for line in files[name].splitlines()]
    entities = [(name, line.split("\t")) for name, line in entities if line.startswith("T")]
    assert len(entities) == sum(len(span.classes) or 1 for span in record.rating.spans)
    for name, (_, middle, quoted) in entities:
        kind, offsets = middle.split(" ", 1)
        text = files[name.removesuffix("ann") + "txt"]
        assert " ".join(text[slice(*map(int, part.split()))] for part in offsets.split(";")) == quoted
        assert kind in files["annotation.conf"].split("\n")


def test_brat_is_streamed_and_keeps_raters_with_similar_names_apart():
    waiting = iter([Record(Rating(Item("A", 0), rater), Example(), "Ja") for rater in ("r 1", "R_1")])
    pieces = brat_zip(waiting)
    first = next(pieces)
    assert first and waiting.__length_hint__() == 1
    names = zipfile.ZipFile(io.BytesIO(first + b"".join(pieces))).namelist()
    assert {name.split("/")[0] for name in names} == {"r_1", "R_1-2", "annotation.conf"}


def line(**changes):
    return json.dumps({"system": "A", "segment": 1, "rater": "r1", "target": "😀 gut", "spans": [], **changes}) + "\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (line(spans=[{"start": 3, "end": 6}]), "is no span of the target"),
        (line(spans=[{"start": 3, "end": 5, "text": "gut"}]), "is 'ut', not 'gut'"),
        (line(score="60"), '"score" must be a number'),
        (line(spans=["gut"]), "must be an object"),
        (line(rater="r0"), "already, on line 1"),
        (line(target="\ud83d"), "surrogate"),
        ("[1]", "not a JSON object"),
        ("{", "not valid JSON"),
    ],
)
def test_a_broken_jsonl_line_is_refused_with_its_number(text, message):
    with pytest.raises(InputError, match=f"line 2: .*{message}"):
        read_ratings(file(line(rater="r0") + text))


def test_drafts_are_left_out_with_a_warning():
    rated = read_ratings(file(line() + line(rater="r2", status="draft")))
    assert [rating.rater for rating in rated.ratings] == ["r1"]
    assert "left out 1" in rated.dataset.warnings[0]

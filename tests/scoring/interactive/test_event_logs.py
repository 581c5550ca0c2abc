import csv
import gzip
import io
import json
from datetime import datetime

import pytest

from scoring.errors import InputError
from scoring.evaluation.datasets import score_dataset
from scoring.formats.files import InputFile
from scoring.formats.inputs import ReadOptions
from scoring.interactive.events import Counts, Event
from scoring.interactive.ngrams import NgramPredictor
from scoring.interactive.simulation import normalise, type_out
from scoring.registry import get_kind
from tests.fixtures.files import as_bytes, tree
from tests.fixtures.interactive import DOG, LOG, SCORES, SIR, as_csv, as_jsonl, offering, segment
from tests.fixtures.reading import read_files, read_tree


def read(content, name="log.csv", **options):
    return read_files("interactive", ReadOptions(**options), gold=[InputFile.from_bytes(name, as_bytes(content))])


def assert_scores(dataset):
    assert score_dataset(dataset).scores == {variant: pytest.approx(own) for variant, own in SCORES.items()}


def test_the_shared_typing_cases_give_their_counts(shared_data):
    cases = json.loads((shared_data / "adaptation/cases.json").read_text())["typing"]
    for case in cases:
        events = type_out(offering(*map(normalise, case["candidates"])), "", case["reference"])
        assert Counts.of(events)._asdict() == case["expected"], case["name"]
    assert cases


@pytest.mark.parametrize(
    ("event", "counts"),
    [
        (Event("a ", "  cat sat", "cat"), (1, 1, 1, 1)),
        (Event("a c", " at", "at"), (0, 0, 0, 1)),
        (Event("a ", "cats", "cat"), (0, 1, 1, 1)),
        (Event("a\u00a0", "cat", "cat"), (1, 1, 1, 1)),
        (Event("", "", "a"), (0, 1, 0, 1)),
    ],
)
def test_only_a_word_start_skips_white_space(event, counts):
    assert Counts.of([event]) == counts


@pytest.mark.parametrize(
    "content",
    [
        as_csv(LOG),
        "\ufeff" + as_csv(LOG, lineterminator="\n", quoting=csv.QUOTE_ALL),
        as_csv(LOG, delimiter=";"),
        as_csv(LOG, delimiter="\t"),
        "Typing log, May\r\n\r\n" + as_csv(LOG) + ",,,,,,,,,\r\n\r\n",
        as_csv([{name.upper(): value for name, value in event.items()} for event in reversed(LOG)]),
        as_csv([{**event, "date": f"{event['date']} 23:30:00-00:15"} for event in LOG]),
        as_csv([{name: value for name, value in event.items() if name != "backend"} for event in LOG]),
        as_jsonl([{**event, "segment_id": int(event["segment_id"])} for event in LOG]),
        json.dumps(LOG, indent=2),
    ],
    ids=range(10),
)
def test_a_log_scores_the_same_however_it_was_saved(content):
    assert_scores(read(content))


def as_workbook(events):
    import openpyxl

    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.active.append(list(events[0]))
    for event in events:
        typed = {"date": datetime.fromisoformat(f"{event['date']} 09:30"), "segment_id": int(event["segment_id"])}
        book.active.append([value or None for value in (event | typed).values()])
    book.save(saved)
    return saved.getvalue()


def as_parquet(events):
    import pyarrow.parquet

    saved = io.BytesIO()
    rows = [{name: value or None for name, value in event.items()} for event in events]
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), saved)
    return saved.getvalue()


@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("log.xlsx", as_workbook),
        ("log.parquet", as_parquet),
        ("log.csv.gz", lambda events: gzip.compress(as_csv(events).encode())),
        ("log.txt", lambda events: as_csv(events, delimiter="\t").encode()),
    ],
)
def test_a_log_may_be_any_table(name, write):
    (dataset,) = read_tree(tree({name: write(LOG), "notes.json": '{"month": "May"}'}), ReadOptions())
    assert_scores(dataset)
    assert dataset.formats == {name: "an event log"}


@pytest.mark.parametrize("content", [as_csv(SIR).encode("utf-16"), as_csv(SIR).encode() + b"\xe9"])
def test_a_log_that_cannot_be_read_is_not_left_out_of_its_folder(content):
    with pytest.raises(InputError, match=r"b\.csv.*--encoding"):
        read_tree(tree({"a.csv": as_csv(DOG), "b.csv": content}), ReadOptions())


@pytest.mark.parametrize(
    "dates",
    [
        ("5/1/2024 9:00", "5/13/2024 11:00 PM"),
        ("01/05/24", "13/05/24"),
        ("01.05.2024 09:00:00", "2024-05-13"),
        ("2024/05/01", "13-May-24"),
        ("May 1, 2024", "Monday, 13 May 2024"),
        ("2024-05-01 09:00:00 UTC", "2024-5-13 9:00"),
    ],
)
def test_dates_that_a_spreadsheet_has_respelt_are_read(dates):
    events = [{**DOG[0], "segment_id": str(at), "date": text} for at, text in enumerate(dates)]
    assert [each.facts["date"] for each in read(as_csv(events)).examples] == ["2024-05-01", "2024-05-13"]


def test_dates_in_both_orders_settle_nothing():
    dates = ("13/05/2024", "05/13/2024", "01/05/2024")
    with pytest.raises(InputError, match="line 4: the date '01/05/2024' could be"):
        read(as_csv([{**DOG[0], "segment_id": str(at), "date": text} for at, text in enumerate(dates)]))


def test_a_space_that_starts_a_suggestion_is_kept():
    events = [{**DOG[0], "variant": each, "prefix": "t", "suggestion": " he", "typed": "he"} for each in SCORES]
    assert score_dataset(read(as_csv(events))).scores["adapted"] == {"wpa": None, "cpa": 0}


def test_the_logs_of_a_folder_are_one_set_whose_files_may_overlap():
    files = {"may/01/a.csv": as_csv(DOG + SIR[:3]), "may/09/b.jsonl": as_jsonl(LOG[len(DOG) :]), "may/notes.txt": "-"}
    (dataset,) = read_tree(tree(files), ReadOptions())
    assert (dataset.name, dataset.warnings) == ("may", ["may: 3 events are in more than one file, and count once."])
    assert_scores(dataset)
    assert score_dataset(dataset).covered == {"adapted": 2, "unadapted": 2}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"date": "05/01/2024"}, "could be 2024-01-05 or 2024-05-01"),
        ({"date": "May"}, "cannot be read"),
        ({"variant": "tuned"}, "must be adapted or unadapted"),
        ({"typed": ""}, "`typed` must be"),
        ({"typed": "he dog"}, "`typed` must be"),
        ({"prefix": ""}, "repeats line 1"),
        ({"suggestion": ["a"]}, "`suggestion` must be text"),
        ({"tgt_lang": "fr"}, "is logged as de → fr"),
    ],
)
def test_a_bad_row_is_named(change, message):
    with pytest.raises(InputError, match=f"log.jsonl, line 2: .*{message}"):
        read(as_jsonl([DOG[0], {**DOG[1], **change}]), "log.jsonl")


def test_a_missing_column_is_named():
    with pytest.raises(InputError, match="line 2: lacks the column typed"):
        read(as_csv([{name: value for name, value in DOG[0].items() if name != "typed"}]))


def test_cpa_of_word_starts_alone_is_labelled():
    starts = [event for event in DOG if event["prefix"][-1:] in ("", " ")]
    assert "first letters only" in score_dataset(read(as_csv(starts))).warnings[0]
    assert score_dataset(read(as_csv(DOG))).warnings == []


def test_only_misses_of_case_or_punctuation_are_suggested():
    dataset = read(as_csv(segment(1, "Yes, dear sir", adapted=["Yes x", "Yes, old x", "Yes, dear Sir"])))
    output = dataset.systems[0].outputs[0]
    found = get_kind("interactive").suggest(dataset.examples[0], output, dataset.settings)
    assert output.text == "Yes old Sir"
    assert [(output.text[each.span.start : each.span.end], *each.span.classes) for each in found] == [
        ("Yes", "punctuation"),
        ("Sir", "spelling"),
    ]


def test_the_ngram_predictor_follows_the_source_and_learns():
    model = NgramPredictor([("the dog sleeps", "der Hund schläft"), ("the bird sings", "der Vogel singt")])
    assert [model("the bird", prefix) for prefix in ("", "der ", "der H", "der K")] == [
        "der",
        "Vogel",
        "und",
        "",
    ]
    model.learn("the tomcat", "der Kater")
    assert model("the tomcat", "der ") == "Kater"

"""Appraise's export finds its sets, lines and characters, or is refused."""

import io
import json
from dataclasses import replace

import pytest
from openpyxl import Workbook

from scoring.errors import InputError
from scoring.evaluation.datasets import score_dataset
from scoring.formats.files import InputFile, Tree
from scoring.formats.inputs import ReadOptions
from scoring.formats.reading import Handed, read
from scoring.human.joining.esa import is_export, join_esa
from scoring.human.joining.esa_sets import is_same_language
from scoring.human.joining.sets import KnownSet
from scoring.human.scores import given_score, system_scores
from tests.fixtures.esa import OURS, REFERENCES, campaign, export, row
from tests.fixtures.files import as_bytes, tree

HEADER = "user_id system_id segment_id segment_type source_lang target_lang overall doc_id unk error_spans start end"
ROWS = [row(1, 80.5, spans=[(0, 2, "minor")], ended=100.25), row(3, 40, system="theirs")]


def dataset(**changes):
    return read(Handed(tree(campaign(**changes))), ReadOptions()).sets[0]


def join(content, *sets, name="esa.csv", named=False, **options):
    file = InputFile.from_bytes(name, as_bytes(export(content) if isinstance(content, list) else content))
    assert is_export(file, ReadOptions())
    return join_esa([file], [KnownSet.of(each) for each in sets or [dataset()]], ReadOptions(**options), named=named)


def scores(rated):
    return {(*rating.item, rating.rater): rating.score for rating in rated.ratings}


def workbook(rows):
    book, content = Workbook(), io.BytesIO()
    for cells in rows:
        book.active.append(cells)
    book.save(content)
    return content.getvalue()


def test_every_row_is_taken_or_counted_under_its_reason():
    rows = [
        row(1, 90, ended=200),
        row(1, 10, ended=100),
        row(1, 70, rater="r2"),
        row(2, 60, system="refA"),
        row(1, kind="BAD", document="ferry#bad"),
        row(1000001, system="ende-tutorial1", document="ende-tutorial1"),
        row(1, document="ferry#dup#dup"),
        row(1, document="ferry#incomplete"),
        row(1, pair="eng-jpn"),
        row(1, system="absent"),
    ]

    (rated,), account = join(rows)

    assert scores(rated) == {("ours", 1, "r1"): 90, ("ours", 1, "r2"): 70, ("refA", 2, "r1"): 60}
    assert (account.kept, account.warnings) == (3, [])
    assert account.reasons == {
        "attention checks": 1,
        "tutorials": 1,
        "repeated documents (#dup)": 1,
        "incomplete documents (#incomplete)": 1,
        "language pairs without a set (eng-jpn)": 1,
        "systems that en-cs lacks (absent)": 1,
        "ratings that their rater replaced": 1,
    }
    reference = rated.dataset.systems[1]
    assert (reference.reference, [output.text for output in reference.outputs]) == ("refA", REFERENCES)


def test_a_document_may_have_a_number_sign_in_its_name():
    known = dataset(documents=["canary", "a_#_b", "a_#_b", "#badminton"])
    assert join([row(1, document="a_#_b"), row(3, document="#badminton")], known)[1].kept == 2


@pytest.mark.parametrize(
    ("first", "last", "marked"),
    [
        (0, 2, "Loď"),
        (4, 5, "😀"),
        (4, 4, "😀"),
        (7, 10, "jede"),
        (14, 19, "devět."),
        (14, 20, "devět."),
        (10, 7, "jede"),
    ],
)
def test_a_span_includes_its_end_and_counts_an_emoji_twice(first, last, marked):
    (rated,), _ = join([row(spans=[(first, last, "major")])])
    (span,) = rated.ratings[0].spans
    assert OURS[1][span.start : span.end] == marked
    assert span.end <= len(OURS[1])


def test_missing_content_and_an_undecided_severity_are_kept():
    (rated,), _ = join([row(spans=[("missing", "missing", "undecided")])])
    (span,) = rated.ratings[0].spans
    assert (span.missing, span.start, span.severity) == (True, None, "undecided")


def test_a_rare_span_beyond_its_text_marks_nothing_and_its_score_counts():
    rows = [row(rater=f"r{number}", spans=[(0, 2, "minor")]) for number in range(99)]
    (rated,), account = join([*rows, row(rater="z", spans=[(30, 40, "minor")])])
    assert (account.kept, rated.ratings[-1].spans[0].start) == (100, None)
    assert "esa.csv, line 100: a span lies beyond the end" in account.warnings[0]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("esa.csv", "\ufeff" + export(ROWS) + "\r\n,,,\r\n"),
        ("esa.csv", export([["Wave 2"], HEADER.split(), *ROWS, HEADER.split()])),
        ("esa.csv", export([each[::-1] for each in [HEADER.split(), *ROWS]])),
        ("esa.csv", export([["", *range(12)], *([number, *each] for number, each in enumerate(ROWS))])),
        ("esa.csv", "sep=;\n" + export(ROWS, ";").replace(".", ",").replace("False", "FALSE")),
        ("esa.txt", export(ROWS, "\t")),
        ("esa.xlsx", workbook(ROWS)),
        ("esa.xlsx", workbook([HEADER.split(), *ROWS])),
    ],
    ids=["bom", "title", "reversed", "index", "decimal comma", "tabs", "workbook", "workbook header"],
)
def test_it_is_read_as_people_save_it(name, content):
    (rated,), account = join(content, name=name)
    assert scores(rated) == {("ours", 1, "r1"): 80.5, ("theirs", 3, "r1"): 40}
    assert [(span.start, span.end) for span in rated.ratings[0].spans] == [(0, 3)]
    assert not account.left_out


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([row(), row(score=101)], "line 2: the score '101' is not a number from 0 to 100"),
        ([row(), row(score="nan")], "line 2: the score 'nan'"),
        ([row(), row()[:9]], "line 2: has 9 cells"),
        ([row(), row(kind="XYZ")], "line 2: .* is TGT or BAD, not 'XYZ'"),
        ([row(), [*row()[:9], "[{", 1, 2]], "line 2: the spans"),
        ([row(spans=[(-1, 2, "minor")])], 'line 1: a span\'s "start_i"'),
        ([row(spans=[(30, 40, "minor")])], "line 1: marks text beyond the end of line 1 of ours"),
        (
            [row(), row(4, document="coat"), row(3)],
            "line 2: rates line 4, but the set 'en-cs' has only the lines 0 to 3",
        ),
        ([row(), row(3), row(2, document="other")], "line 3: names the document 'other' for line 2, .* of 'ferry'"),
        ([row(0, document="ferry"), row(2, document="coat")], "off by one line: .* Add 1"),
        ([row(3, document="ferry"), row(4, document="coat")], "off by one line: .* Take 1"),
        ([row(system="absent")], r"has no rating that fits. .*\(absent\)"),
        ([row(pair="eng-jpn")], r"has no rating that fits. .*\(eng-jpn\). The sets are: en-cs \(en to cs\)"),
    ],
)
def test_a_fault_is_refused_by_its_line(rows, cause):
    with pytest.raises(InputError, match=cause):
        join(rows)


@pytest.mark.parametrize(
    ("own", "rated", "same"),
    [
        *((own, rated, True) for own, rated in [("cs_CZ", "ces"), ("is", "isl"), ("uk", "ukr"), ("de-CH", "deu")]),
        *(
            (own, rated, True)
            for own, rated in [("zh-Hans", "cmn"), ("ar_EG", "arz"), ("bho_IN", "bho"), ("iw", "heb")]
        ),
        *((own, rated, False) for own, rated in [("sk", "ces"), ("sr_Cyrl_RS", "srp_Latn"), ("en", "not a code")]),
    ],
)
def test_languages_are_compared_whatever_their_codes(own, rated, same):
    assert is_same_language(own, rated) is same


def test_two_sets_of_a_pair_are_a_doubt_unless_the_documents_settle_it():
    other = replace(dataset(documents=["canary", "a", "b", "c"]), name="older")
    assert join(ROWS, other, dataset())[0][0].dataset.name == "en-cs"
    with pytest.raises(InputError, match=r"fit the sets copy, en-cs. .*\(--set\)"):
        join(ROWS, dataset(), replace(dataset(), name="copy"))


def test_a_set_without_languages_takes_the_pair_that_the_user_names():
    known = dataset()
    known = replace(known, name="news", source_lang="", settings=replace(known.settings, lang=""))
    rows = [row(score=10), row(score=20, pair="eng-zho")]

    with pytest.raises(InputError, match=r"eng-ces and eng-zho both fit .*\(--lang\)"):
        join(rows, known)
    assert scores(join(rows, known, lang="zh")[0][0]) == {("ours", 1, "r1"): 20}


def test_a_set_without_documents_says_that_the_lines_were_not_checked():
    known = dataset()
    known.examples = [replace(example, document="") for example in known.examples]
    assert "en-cs has no documents" in join(ROWS, known)[1].warnings[0]


def test_without_a_database_the_ratings_are_a_score_beside_the_metrics():
    rows = [row(1, 80), row(1, 40, rater="r2"), row(2, 30), row(3, 100, system="refA")]
    handed = Handed(tree(campaign()), scores=[InputFile.from_bytes("ratings.csv", export(rows).encode())])

    (known,) = read(handed, ReadOptions(metrics=("wer",))).sets

    found = score_dataset(known, threads=1).scores
    assert (found["ours"]["esa"], found["refA"]["esa"], found["theirs"].get("esa")) == (45, 100, None)
    assert known.report["taken"] == 4


def test_the_published_ratings_give_the_published_means(shared_data):
    folder = shared_data / "campaign"
    expected = json.loads((folder / "expected.json").read_text())["esa"]
    sets = read(Handed(Tree.from_path(folder / "wmt24")), ReadOptions()).sets

    joined, account = join((folder / "wmt24_esa.csv").read_bytes(), *sets)

    assert (account.kept + account.left_out.total(), account.warnings) == (16_820, [])
    assert [rated.dataset.name for rated in joined] == list(expected)
    for rated, own in zip(joined, expected.values(), strict=True):
        positions = {rating.item.example for rating in rated.ratings}
        documents = {rated.dataset.examples[position].document for position in positions}
        assert (len(rated.ratings), len(positions), len(documents)) == (
            own["ratings"],
            own["examples"],
            own["documents"],
        )
        means = {name: each["mean"] for name, each in own["systems"].items()}
        assert system_scores(rated.ratings, given_score) == pytest.approx(means)

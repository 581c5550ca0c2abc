"""An export of one label a row gives the same report again, or is refused with the cause."""

import csv
import io
import json

import pytest

from annotations.exchange.exports import finished_work as exported_work
from annotations.exchange.exports import rows as writer
from annotations.models import AnnotationSession
from tests.annotations.reports.helpers import (
    assert_same_report,
    export,
    imported,
    lenient,
    report,
    strict,
    upload,
    work,
)


@pytest.fixture
def study(start):
    study = start(annotators=["rater1", "rater2"], overlap=2, blind=False)
    work(study.first, strict)
    work(study.second, lenient)
    return study


@pytest.fixture
def rows(study):
    text = export(study.lead, study.session.pk, "csv").decode("utf-8-sig")
    return list(csv.DictReader(io.StringIO(text, newline="")))


def saved(rows, separator=","):
    text = io.StringIO()
    table = csv.DictWriter(text, rows[0], delimiter=separator)
    table.writeheader()
    table.writerows(rows)
    return text.getvalue().encode("utf-8-sig")


def refusal(client, content, name):
    sessions = AnnotationSession.objects.count()
    response = upload(client, content, name)
    assert (response.status_code, AnnotationSession.objects.count()) == (400, sessions)
    return response.json()["detail"]


def test_a_spreadsheet_may_sort_it_add_a_column_and_save_it_its_own_way(study, rows, api):
    changed = [{"note": "seen", **row, "comment": row["comment"].lstrip("'")} for row in reversed(rows)]
    copy = imported(api("admin"), saved(changed, ";"), "labels.csv")
    assert_same_report(report(api("admin"), copy), report(study.lead, study.session.pk))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda rows: rows[1:], "lost or gained rows"),
        (lambda rows: rows[:-1], "lost or gained rows"),
        (lambda rows: [*rows, rows[0]], "lost or gained rows"),
        (lambda rows: [{**rows[0], "severity": "critical"}, *rows[1:]], "line 2: this label was changed"),
        (lambda rows: [{**row, "for_import": ""} for row in rows], 'has no "for_import"'),
        (lambda rows: [{**row, "for_import": row["for_import"][:50]} for row in rows], "is not valid JSON"),
    ],
    ids=["first gone", "last gone", "doubled", "edited", "bare", "cut off"],
)
def test_a_file_that_would_give_other_scores_is_refused(rows, api, change, cause):
    detail = refusal(api("admin"), saved(change(rows)), "labels.csv")
    assert (cause in detail, "ratings or mqm" in detail) == (True, True), detail


def test_ratings_that_overflow_the_cells_cost_no_label_but_the_import(study, rows, api, monkeypatch):
    monkeypatch.setattr(writer, "ROOM_IN_A_CELL", 100)
    content = export(study.lead, study.session.pk, "csv")
    assert len(list(csv.DictReader(io.StringIO(content.decode(), newline="")))) == len(rows)
    assert "too few rows" in refusal(api("admin"), content, "labels.csv")


@pytest.mark.parametrize(("file_format", "cause"), [("jsonl", "has no rows"), ("csv", "has no label")])
def test_a_session_without_labels_is_refused(start, api, file_format, cause):
    study = start()
    work(study.first, lambda rater, item: None)
    assert cause in refusal(api("admin"), export(study.lead, study.session.pk, file_format), f"labels.{file_format}")


def test_an_export_outlasts_the_first_rating_of_a_further_system(start, monkeypatch):
    study = start()
    work(study.first, strict, count=1)
    load = exported_work.load_examples

    def rate_then_load(*arguments):
        work(study.first, strict, count=2)
        return load(*arguments)

    monkeypatch.setattr(exported_work, "load_examples", rate_then_load)
    assert len(export(study.lead, study.session.pk, "ratings").splitlines()) == 1


def test_brat_is_refused_with_the_formats_that_import(study, api):
    detail = refusal(api("admin"), export(study.lead, study.session.pk, "brat"), "labels.zip")
    assert "ratings, mqm, jsonl or csv" in detail


def test_a_raters_own_export_carries_no_references(study):
    own = [json.loads(line) for line in export(study.second.client, study.session.pk, "jsonl").splitlines()]
    assert {(row["annotator"], "for_import" in row) for row in own} == {("rater2", False)}
    assert b"for_import" not in export(study.second.client, study.session.pk, "csv")

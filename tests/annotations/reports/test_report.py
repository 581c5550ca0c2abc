"""Expected figures are worked out by hand from `strict` and `lenient`."""

import html
import io
import re
import zipfile

import numpy as np
import pytest

from annotations.adjudication.services import adjudicate, disagreements, ratings_of
from annotations.models import ErrorClass, ErrorLabel
from evalhub.benchmarks import tasks
from tests.annotations.labels.test_admin import KEPT, edit_classes
from tests.annotations.reports.helpers import (
    assert_same_report,
    column,
    export,
    imported,
    lenient,
    mark,
    report,
    strict,
    work,
)
from tests.annotations.sessions.helpers import SYSTEMS, example_of, numbered_set, output, system_of
from tests.fixtures.files import lines
from tests.fixtures.oie import news
from tests.fixtures.tiers import exhaustive

SCORES = "/api/v1/tasks/mt/sets/numbered/scores/"
TWO = {"annotators": ["rater1", "rater2"], "overlap": 2}


def leaderboard(client, measure="mqm"):
    systems = client.get(SCORES).json()["systems"]
    return {system: own[measure]["score"] for system, own in systems.items() if measure in own}


@pytest.fixture
def spans(start):
    study = start(**TWO, blind=False)
    work(study.first, strict)
    work(study.second, lenient)
    return study


@pytest.fixture
def adjudicated(spans, people):
    """The worst dispute, 10 against 1, goes to the strict rater."""
    item = disagreements(spans.session)[0].item
    adjudicate(session=spans.session, user=people["manager"], item=item, accept=ratings_of(spans.session, item)[0].pk)
    return spans


@pytest.fixture
def scored(start):
    """ESA. The second rater gives half of the first's scores."""
    study = start(**TWO, protocol="esa")

    def judge(scale):
        def score(rater, item):
            if system_of(item["text"]) == 2:
                mark(rater, item, classes=[])
            return {"score": scale * (90 - 30 * system_of(item["text"]))}

        return score

    work(study.first, judge(1))
    work(study.second, judge(0.5))
    return study


@pytest.fixture
def compared(start):
    """Pairwise. Quokka wins all, and the others tie."""
    study = start(**TWO, protocol="pairwise")

    def prefer(rater, item):
        shown = study.session.assignments.get(pk=item["id"]).outputs.order_by("order")
        systems = [system_of(each.prediction.text) for each in shown]
        return {"preferred": systems.index(0) if 0 in systems else None}

    work(study.first, prefer)
    work(study.second, prefer)
    return study


@pytest.fixture
def tuples(start, store, people):
    """Open IE. Both raters mark the first tuple of each of `keen`'s two outputs, and one marks the second too."""
    task = tasks.create_task(name="ie", kind="oie", creator=people["manager"])
    store(news(), into=task)
    study = start(**TWO, task="ie", set="news", systems=["keen", "wordy"], taxonomy="oie")

    def judge(indices):
        def label(rater, item):
            shown = study.session.assignments.get(pk=item["id"]).outputs.get().prediction
            if shown.run.system.name == "keen" and shown.position < 2:
                for index in indices:
                    mark(rater, item, None, None, classes=["wrong"], target="tuple", tuple_index=index)

        return label

    work(study.first, judge([0, 1]))
    work(study.second, judge([0]))
    return study


@pytest.mark.database(exhaustive=True)
def test_error_spans_give_scores_errors_and_agreement(spans):
    found = report(spans.lead, spans.session.pk)

    assert column(found, "mqm") == {"Quokka": 0, "Narwhal": 0.5, "Axolotl": (7.5 + 1) / 2}
    assert [(pair["delta"], pair["p_value"]) for pair in found["pairs"]] == [(-0.5, None), (-4.25, None), (-3.75, None)]
    assert "at least 8 examples, and there are only 6" in found["resample_note"]
    assert found["errors"]["accuracy"]["per_100_outputs"] == pytest.approx({"Quokka": 0, "Narwhal": 0, "Axolotl": 75})
    assert found["agreement"]["span_f1"] == pytest.approx(2 * 12 / (24 + 30))
    assert found["agreement"]["kappa"] == 0
    assert found["agreement"]["confusion"] == [{"a": "Accuracy/Mistranslation", "b": "Fluency/Grammar", "count": 6}]


def test_a_report_resamples_by_the_unit_that_is_asked_for(start, store, signed_in):
    """Each system beats the next on all eight examples, but they are only two documents."""
    store(numbered_set(8, "eight") | {"eight/documents.txt": lines("aaaabbbb")}, score=False)
    study = start(set="eight", blind=False)
    work(study.first, strict)

    by_example, by_document = (report(study.lead, study.session.pk, resample=unit) for unit in ("", "document"))
    assert [pair["better"] for pair in by_example["pairs"]] == ["Quokka", "Quokka", "Narwhal"]
    assert (by_document["resample"], {pair["p_value"] for pair in by_document["pairs"]}) == ("document", {None})
    assert set(column(by_document, "best_rank").values()) == {None}
    best, *_ = signed_in("manager").get(study.page + "report/?resample=document").context["findings"]
    assert best.answer == "Too few ratings to say"


def test_an_adjudication_moves_the_score_and_not_the_agreement(spans, request):
    before = report(spans.lead, spans.session.pk)
    request.getfixturevalue("adjudicated")
    after = report(spans.lead, spans.session.pk)

    assert after["systems"]["Axolotl"]["mqm"] == pytest.approx(4.25 + (10 - 5.5) / 6)
    assert after["agreement"] == before["agreement"]


def test_a_number_of_errors_opens_its_examples(spans, signed_in):
    page = signed_in("manager").get(spans.page + "report/").text
    link = html.unescape(re.search(r'href="([^"]+systems=Axolotl&amp;label=omission[^"]*)"', page)[1])
    examples = spans.lead.get(SCORES.replace("scores", "examples") + "?" + link.partition("?")[2]).json()

    assert signed_in("manager").get(link).status_code == 200
    assert [each["index"] for each in examples["results"]] == [0, 2, 4]


def test_agreement_is_undefined_without_shared_items(start, signed_in):
    study = start()
    assert "No ratings yet" in signed_in("manager").get(study.page + "report/").text
    assert column(report(study.lead, study.session.pk), "mqm") == dict.fromkeys(SYSTEMS)
    work(study.first, strict)

    agreement = report(study.lead, study.session.pk)["agreement"]
    assert [agreement[name] for name in ("alpha", "kappa", "span_f1")] == [None] * 3
    assert "No item has two ratings" in signed_in("manager").get(study.page + "report/").text


def test_no_metric_is_named_on_a_handful_of_outputs(start, store, signed_in):
    """Among three outputs, one random order in six is the raters'."""
    references = lines(output(n, 0) + " more" * n for n in range(6))
    store(numbered_set() | {"numbered/ref_A.txt": references}, metrics=("chrf",), replace_references=True)
    study = start(systems=["Narwhal"], protocol="esa")
    work(study.first, lambda rater, item: {"score": 50 - example_of(item["text"])}, 3)

    assert report(study.lead, study.session.pk)["metrics"]["chrf"]["items"]["kendall"] == pytest.approx(1)
    assert "None beats chance" in signed_in("manager").get(study.page + "report/").text


def test_scores_from_0_to_100_also_come_as_z_scores(scored):
    found = report(scored.lead, scored.session.pk)
    step = 30 / np.std([90, 60, 30] * 6, ddof=1)

    assert column(found, "score") == {"Quokka": 67.5, "Narwhal": 45, "Axolotl": 22.5}
    assert column(found, "z") == pytest.approx({"Quokka": step, "Narwhal": 0, "Axolotl": -step})
    assert found["errors"]["major"]["per_100_outputs"]["Axolotl"] == pytest.approx(100)


def test_preferences_count_each_pair_once(compared):
    found = report(compared.lead, compared.session.pk)
    pairs = {(pair["a"], pair["b"]): pair for pair in found["pairs"]}

    assert column(found, "wins") == {"Quokka": 100, "Narwhal": 25, "Axolotl": 25}
    assert pairs["Narwhal", "Quokka"]["p_value"] == pytest.approx(2 / 2**6)
    assert (pairs["Axolotl", "Narwhal"]["ties"], pairs["Axolotl", "Narwhal"]["better"]) == (6, None)
    assert (found["agreement"]["alpha"], found["agreement"]["kappa"]) == (1, 1)


def test_raters_who_saw_a_pair_on_opposite_sides_get_a_report(start):
    study = start(**TWO, systems=SYSTEMS[:2], sample=1, protocol="pairwise")
    for rater in (study.first, study.second):
        work(rater, lambda rater, item: {"preferred": 0})
    first, second = (list(each.outputs.all()) for each in study.session.assignments.all())
    for mine, theirs in zip(reversed(first), second, strict=True):
        theirs.prediction = mine.prediction
        theirs.save()

    assert column(report(study.lead, study.session.pk), "wins") == {"Quokka": 50, "Narwhal": 50}


def test_labels_on_tuples_are_scored_and_compared(tuples):
    found = report(tuples.lead, tuples.session.pk)

    assert column(found, "mqm") == pytest.approx({"keen": 7.5 * 2 / 3, "wordy": 0})
    assert found["agreement"]["span_f1"] == pytest.approx(2 * 2 / (4 + 2))
    assert "exact_f1" in found["metrics"]


@pytest.mark.parametrize("kind", ["adjudicated", *map(exhaustive, ["scored", "compared", "tuples"])])
def test_every_kind_of_session_has_its_page_and_files_and_comes_back_from_them(kind, request, api, signed_in, run_jobs):
    study, admin = request.getfixturevalue(kind), api("admin")
    run_jobs()
    session = study.session.pk
    page = signed_in("manager").get(study.page + "report/")

    assert "Which system is better" in page.text
    for table in page.context["sheets"]:
        for file_format in ("csv", "latex"):
            assert study.lead.get(study.url + "report/", {"table": table, "format": file_format}).status_code == 200
    labels = ErrorLabel.objects.filter(assignment__session=session).count()
    assert len(export(admin, session, "jsonl").splitlines()) == labels
    assert zipfile.ZipFile(io.BytesIO(export(admin, session, "brat"))).testzip() is None
    lists = [("jsonl", "l.jsonl"), ("csv", "l.csv")] if labels else []
    for file_format, name in (("ratings", "r.jsonl"), ("mqm", "r.tsv"), *lists):
        copy = imported(admin, export(admin, session, file_format), name)
        assert_same_report(report(admin, copy), report(admin, session))


def test_the_leaderboard_shows_human_scores_with_their_coverage(start, run_jobs, signed_in):
    study = start(slice="tag=odd", blind=False)
    work(study.first, strict)
    run_jobs()

    assert leaderboard(study.lead) == {"Quokka": 0, "Narwhal": 1, "Axolotl": 5}
    assert study.lead.get(SCORES).json()["covered"]["Axolotl"] == {"bleu": 6, "chrf": 6, "mqm": 3}
    assert signed_in("viewer").get("/tasks/mt/numbered/").text.count("on 3 examples") == 1


def test_the_leaderboard_follows_an_exclusion_a_deletion_and_a_new_name(spans, run_jobs, signed_in):
    run_jobs()
    spans.patch("people/rater2/", excluded=True)
    run_jobs()
    assert leaderboard(spans.lead) == {"Quokka": 0, "Narwhal": 1, "Axolotl": 7.5}

    chosen = list(ErrorLabel.objects.filter(target="missing").values_list("pk", flat=True))
    signed_in("admin").post("/admin/annotations/errorlabel/", {"action": "mark_deleted", "_selected_action": chosen})
    run_jobs()
    assert leaderboard(spans.lead)["Axolotl"] == 5

    spans.patch(name="Second thoughts")
    run_jobs()
    assert "MQM · Second thoughts" in signed_in("viewer").get("/tasks/mt/numbered/").text


def test_new_weights_reach_report_leaderboard_and_export(spans, run_jobs, signed_in, api):
    run_jobs()
    ErrorClass.objects.filter(taxonomy__slug="mqm").exclude(slug__in=[*KEPT, "omission"]).delete()
    assert edit_classes(signed_in("admin"), grammar={"weights": '{"minor": 3}'}).status_code == 302
    run_jobs()
    wanted, admin = {"Quokka": 0, "Narwhal": 1.5, "Axolotl": (7.5 + 3) / 2}, api("admin")

    assert leaderboard(spans.lead) == column(report(admin, spans.session.pk), "mqm") == wanted
    assert column(report(admin, imported(admin, export(admin, spans.session.pk, "mqm"))), "mqm") == wanted


class TestEstimates:
    """The longer Axolotl's output falls short of the reference, the lower its score."""

    @pytest.fixture
    def rated(self, start, store):
        files = numbered_set(40, "large")
        files["large/ref_A.txt"] = lines(output(n, 2) + " more" * (n % 5) for n in range(40))
        store(files, metrics=("chrf",))

        def rate(count=1000, **setup):
            study = start(set="large", systems=["Axolotl"], protocol="esa", **setup)
            work(study.first, lambda rater, item: {"score": self.truth(example_of(item["text"]))}, count)
            return study, report(study.lead, study.session.pk)["estimates"]

        return rate

    @staticmethod
    def truth(example):
        return 90 - 15 * (example % 5) + example % 3

    def test_a_random_sample_gets_a_narrower_interval_for_the_whole_set(self, rated):
        study, found = rated(sample=15, seed=3)
        alone, powered = (found["systems"]["Axolotl"][name] for name in ("labels_only", "powered"))

        assert (found["metric"], found["examples"]) == ("chrf", 40)
        assert alone["score"] == pytest.approx(np.mean([self.truth(n) for n in study.session.positions]))
        assert powered["low"] < np.mean([self.truth(n) for n in range(40)]) < powered["high"]
        assert powered["high"] - powered["low"] < alone["high"] - alone["low"]

    def test_an_outside_score_serves_as_the_metric_also_where_it_has_gaps(self, rated):
        study, _ = rated(sample=15, seed=3)
        gap = min(set(range(40)) - set(study.session.positions))
        values = [None if example == gap else -self.truth(example) for example in range(40)]
        body = {"system": "Axolotl", "metric": "Errors", "values": values, "higher_is_better": False}
        assert study.lead.post("/api/v1/tasks/mt/sets/large/scores/", body, format="json").status_code == 201

        found = report(study.lead, study.session.pk, metric="Errors")

        own = found["estimates"]["systems"]["Axolotl"]
        assert found["metrics"]["Errors"]["items"]["pearson"] == pytest.approx(1)
        assert (found["estimates"]["metric"], own["unlabelled"]) == ("Errors", 25)
        assert own["powered"]["low"] < np.mean([self.truth(n) for n in range(40)]) < own["powered"]["high"]

    def test_a_sample_of_a_slice_speaks_for_the_slice(self, rated):
        assert rated(sample=12, slice="tag=odd")[1]["examples"] == 20

    @pytest.mark.parametrize("setup", [{"slice": "tag=odd"}, {"sample": 15, "count": 12}], ids=["chosen", "unfinished"])
    def test_other_samples_get_none(self, rated, setup, signed_in):
        study, found = rated(**setup)
        assert found is None
        assert "There is no prediction-powered estimate" in signed_in("manager").get(study.page + "report/").text

"""An outside score keeps its name, unless the set also computes our own metric of that name."""

import pytest

from evalhub.benchmarks import submissions
from evalhub.benchmarks.models import EvalSet, Score
from evalhub.importing.services import import_datasets
from evalhub.scores import scheduling
from scoring.data import Dataset, Example, Output, OutsideScore, SystemOutputs
from scoring.formats.files import InputFile
from scoring.formats.inputs import ReadOptions
from scoring.formats.reading import Handed, read
from tests.fixtures.files import GOOD, POOR, REFERENCES, lines, uploaded
from tests.fixtures.outside import HIGH, LOW, PAGES, SET, post, shown

STANDINGS = "/api/v1/tasks/mt/standings/"


@pytest.fixture
def compute(eval_set, run_jobs):
    def configure(*metrics):
        stored = EvalSet.objects.get(pk=eval_set.pk)
        scheduling.configure_set(eval_set=stored, metrics=metrics, settings=stored.settings)
        run_jobs()

    return configure


def listed(client):
    return {each["name"]: each["higher_is_better"] for each in client.get(SET + "outside-scores/").json()["results"]}


def test_a_score_is_marked_only_while_the_set_computes_the_metric_and_stays_one_column(compute, api):
    client = api("manager")
    post(client, "good", HIGH, "ter")
    assert (listed(client), shown(client, "ter")) == ({"ter": False}, {"good": 0.75})

    compute("bleu", "ter")
    assert post(client, "poor", HIGH, "ter").status_code == 201
    assert post(client, "poor", HIGH, "ter (outside)").status_code == 200
    sent = {"file": uploaded("poor.ter.txt", lines(LOW))}
    assert client.post(SET + "scores/", sent, format="multipart").status_code == 201
    assert shown(client, "ter (outside)") == {"good": 0.75, "poor": 0.25}
    signatures = client.get(SET + "scores/").json()["signatures"]
    assert (signatures["ter"][:6], signatures["ter (outside)"][:12]) == ("nrefs:", "outside:ter|")

    compute("bleu")
    assert (listed(client), shown(client, "ter")) == ({"ter": False}, {"good": 0.75, "poor": 0.25})


def test_a_score_that_was_stored_with_the_mark_takes_later_values(eval_set, api):
    client = api("manager")
    post(client, "good", HIGH, "x")
    stored = Score.objects.get(name="outside:x")
    stored.name, stored.options["measure"] = "outside:ter (outside)", "ter (outside)"
    stored.save()

    post(client, "poor", LOW, "ter")

    assert shown(client, "ter") == {"good": 0.75, "poor": 0.25}


def test_a_stated_direction_outlasts_that_of_our_metric(eval_set, api):
    client = api("manager")
    post(client, "good", HIGH, "wer", higher_is_better=True)
    client.post(SET + "scores/", {"file": uploaded("poor.wer.txt", lines(LOW))}, format="multipart")
    assert (listed(client), shown(client, "wer")) == ({"wer": True}, {"good": 0.75, "poor": 0.25})


def test_the_marked_name_always_means_the_outside_score(eval_set, api):
    client = api("manager")

    def compare(metric):
        return client.get(SET + "compare/", {"a": "good", "b": "poor", "metric": metric}).status_code

    for system, values in (("good", HIGH), ("poor", LOW)):
        post(client, system, values, "exact_match")
    assert (compare("exact_match (outside)"), compare("bleu (outside)")) == (200, 400)
    assert client.delete(SET + "outside-scores/?metric=exact_match (outside)").status_code == 204


def test_the_page_opens_ranked_by_the_score_that_was_sent(eval_set, signed_in):
    browser = signed_in("manager")
    response = browser.post(PAGES + "scores/", {"file": uploaded("good.bleu.txt", lines(HIGH))})
    assert response.url.endswith("?metric=bleu+%28outside%29")
    for page in ("?metric=bleu (outside)", "examples/?sort=-bleu (outside):good", "agreement/?b=bleu (outside)"):
        assert "bleu (outside)" in browser.get(PAGES + page).text


def test_an_outside_bert_score_has_no_similarities_to_show(eval_set, api, signed_in):
    post(api("manager"), "good", HIGH, "bert_score")
    assert signed_in("manager").get(PAGES + "examples/?similarity=1").status_code == 200


def test_an_export_comes_back_into_the_same_columns(compute, eval_set, api):
    client = api("manager")
    compute("bleu", "ter")
    for name in ("ter", "wer"):
        post(client, "good", HIGH, name)
    exported = client.get("/api/v1/tasks/mt/export/", {"format": "wmt"})
    archive = InputFile.from_bytes("mt.zip", b"".join(exported.streaming_content))

    (imported,) = import_datasets(task=eval_set.task, datasets=read(Handed(archive), ReadOptions()).sets, user=None)

    assert (imported.changes, listed(client)) == ([], {"ter (outside)": False, "wer": False})


def test_a_score_has_one_name_whether_or_not_our_metric_is_kept_back(eval_set, compute, api):
    compute("bleu", "bp")
    post(api("manager"), "good", HIGH, "bp")
    submissions.set_hidden(eval_set=eval_set, hidden=True, user=None)
    Score.objects.create(
        **Score.objects.filter(name="outside:bp").values().get()
        | {"id": None, "name": "reported:bleu", "options": {"measure": "bleu", "self_reported": True}}
    )
    assert list(listed(api("viewer"))) == list(listed(api("manager"))) == ["bp (outside)", "bleu (self-reported)"]


def test_standings_keep_ours_and_theirs_apart(eval_set, api, run_jobs):
    systems = [
        SystemOutputs(name, list(map(Output, texts)), scores=[OutsideScore("bleu", values)])
        for name, texts, values in (("good", GOOD, HIGH), ("poor", POOR, LOW))
    ]
    examples = [Example(references=(text,)) for text in REFERENCES]
    logged = Dataset("logged", "generation", examples, systems, reference_names=("A",), metrics=("chrf",))
    import_datasets(task=eval_set.task, datasets=[logged], user=None)
    run_jobs()
    client = api("manager")

    def left_out(**params):
        return client.get(STANDINGS, params).json()["left_out"]

    assert (left_out(metric="bleu"), left_out(metric="bleu (outside)")) == (["logged"], ["ferry"])
    assert left_out(metric="bleu", sets="logged") == left_out(metric="bleu (outside)", sets="logged") == []
    post(client, "good", HIGH, "bleu")
    assert left_out(metric="bleu (outside)") == []

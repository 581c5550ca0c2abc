"""Ratings from elsewhere become closed sessions of the sets that a task has."""

import json

import pytest

from annotations.models import AnnotationSession, Assignment, ErrorLabel, Rater
from annotations.sessions.overview import totals
from evalhub.accounts.models import User
from evalhub.benchmarks import submissions
from evalhub.benchmarks.models import Run
from tests.annotations.reports.helpers import export as exported
from tests.annotations.reports.helpers import report
from tests.fixtures.esa import OURS, SOURCES, campaign, export, row
from tests.fixtures.files import lines, uploaded, zipped
from tests.fixtures.uploading import previewed

FIRST = [row(1, 80, spans=[(7, 10, "major")]), row(2, 60, ended=300), row(1, 100, system="refA")]
# The same rater changes one rating, and has an earlier word on another.
SECOND = [row(1, 20, ended=200), row(2, 0, ended=200), row(1, 50, rater="r2"), row(3, 10, system="theirs")]
MQM_HEADER = "system\tdoc\tdocSegId\tglobalSegId\trater\tsource\ttarget\tcategory\tseverity"


@pytest.fixture
def en_cs(store):
    return store(campaign(), metrics=("wer",))


@pytest.fixture
def send(api, run_jobs):
    def send(content, name="esa.csv", *, by="manager", status=200, **fields):
        content = export(content) if isinstance(content, list) else content
        response = api(by).post("/api/v1/tasks/mt/sets/", {"file": uploaded(name, content), **fields})
        assert response.status_code == status, response.content
        run_jobs()
        return response.json()

    return send


@pytest.fixture
def scores(api):
    def scores(measure="esa", slug="en-cs"):
        systems = api("manager").get(f"/api/v1/tasks/mt/sets/{slug}/scores/").json()["systems"]
        return {name: own[measure]["score"] for name, own in systems.items() if own.get(measure)}

    return scores


def labels(client):
    text = exported(client, AnnotationSession.objects.get().pk, "jsonl").decode()
    return [(each["system"], each["example"], each["text"]) for each in map(json.loads, text.splitlines())]


def mqm(*rows):
    """Each row is a system, a document, a segment, a source and a target, with one major error."""
    cells = (
        [system, doc, str(segment), "", "r1", *texts, "Accuracy/Mistranslation", "Major"]
        for system, doc, segment, *texts in rows
    )
    return lines([MQM_HEADER, *map("\t".join, cells)])


def test_each_pair_gets_a_closed_session_whose_scores_are_named_esa(en_cs, store, send, scores, api):
    store(campaign("en-zh"), metrics=("wer",))

    answer = send([*FIRST, row(1, 30, pair="eng-zho"), row(kind="BAD")])

    assert (scores(), scores(slug="en-zh")) == ({"ours": 70, "refA": 100}, {"ours": 30})
    assert [(each.state, each.protocol) for each in AnnotationSession.objects.all()] == [("closed", "esa")] * 2
    assert report(api("manager"), en_cs.sessions.get().pk)["systems"]["ours"]["esa"] == 70
    assert list(ErrorLabel.objects.values_list("text", "severity__slug")) == [("jede", "major")]
    assert Run.objects.get(system__name="refA").reference == "refA"
    assert answer["sets"][-1]["summary"].endswith("esa.csv: took 4 of its 5 rows. Left out 1 for attention checks.")
    assert not any(each["warnings"] for each in answer["sets"])
    assert Rater.objects.get(name="r1").kind == "imported"
    assert not User.objects.filter(username__contains="r1").exists()


@pytest.mark.database
@pytest.mark.parametrize("files", [[FIRST + SECOND], [FIRST, SECOND], [SECOND, FIRST]], ids=["one", "two", "reversed"])
def test_waves_give_the_same_scores_in_any_order_and_change_nothing_again(en_cs, send, scores, api, files):
    for rows in files:
        send(rows)
    stored = Assignment.objects.count()

    for rows in (FIRST, SECOND):
        assert send(rows)["sets"][0]["summary"].startswith("en-cs: nothing has changed.")

    assert scores() == {"ours": ((20 + 50) / 2 + 60) / 2, "refA": 100, "theirs": 10}
    session = AnnotationSession.objects.get()
    assert (session.positions, session.item_count, session.overlap, session.participants.count()) == (
        [1, 2, 3],
        4,
        2,
        2,
    )
    assert (Assignment.objects.count(), totals(session).percent) == (stored, 100)
    assert labels(api("manager")) == []


def test_several_waves_may_come_in_one_zip(en_cs, send, scores):
    send(zipped({"humeval/wave2.csv": export(FIRST), "humeval/wave3.csv": export(SECOND)}), "waves.zip")
    assert scores() == {"ours": 47.5, "refA": 100, "theirs": 10}


def test_a_fault_in_one_pair_stores_nothing_of_the_other(en_cs, store, send):
    store(campaign("en-zh"), score=False)
    answer = send([*FIRST, row(1, pair="eng-zho", document="other")], status=400)
    assert answer["detail"].startswith("esa.csv, line 4: names the document 'other'")
    assert not AnnotationSession.objects.exists()
    assert not Run.objects.filter(system__name="refA").exists()


def test_ratings_go_to_the_version_that_has_room_for_their_spans_and_stay_there(en_cs, store, send):
    store(campaign(ours=[*OURS[:1], "Loď.", *OURS[2:]]))
    assert "ours in en-cs are of its version 1" in send(FIRST)["sets"][0]["summary"]

    store(campaign(ours=[*OURS[:1], "Velká loď odplouvá přesně v devět.", *OURS[2:]]))
    assert "nothing has changed" in send(FIRST)["sets"][0]["summary"]
    assert ErrorLabel.objects.get().prediction.run.version == 1


@pytest.mark.parametrize("role", ["viewer", "submitter"])
def test_only_a_manager_imports_ratings(en_cs, send, role):
    send(FIRST, by=role, status=403)


def test_a_rated_reference_stays_hidden(en_cs, send, api):
    submissions.set_hidden(eval_set=en_cs, hidden=True, user=None)
    send([row(1, system="refA", spans=[(0, 15, "minor")])])
    session = AnnotationSession.objects.get().pk

    for path in ("tasks/mt/sets/en-cs/examples/", "tasks/mt/sets/en-cs/labels/", f"sessions/{session}/labels/"):
        response = api("viewer").get(f"/api/v1/{path}")
        assert "Trajekt odplouv" not in response.getvalue().decode()


def test_the_upload_page_shows_what_becomes_of_the_rows_and_a_worker_may_store_them(
    en_cs, signed_in, scores, run_jobs, settings
):
    settings.MAX_ROWS_STORED_IN_REQUEST = 0
    tab = previewed(
        signed_in("manager"), file=uploaded("esa.csv", export([*FIRST, row(kind="BAD")])), task=en_cs.task.slug
    )
    assert "Left out: <bdi>attention checks</bdi>" in tab.response.text
    assert not AnnotationSession.objects.exists()

    tab.press("Store and score")
    run_jobs()

    assert scores() == {"ours": 70, "refA": 100}


def test_mqm_ratings_of_some_segments_find_their_examples_and_characters(en_cs, send, scores, api):
    content = mqm(
        ("ours", "coat:en-cs", 1, "Thanks!", "Díky  <v>moc</v>!"),
        ("ours", "ferry:en-cs", 2, "Thanks!", "<v>Dík</v>!"),
        ("ref", "ferry:en-cs", 1, SOURCES[1], "Trajekt <v>odplouvá</v> v devět."),
        ("hyp.theirs", "coat:en-cs", 1, "Thanks!", "<v>Poděkování</v>!"),
        ("hyp.theirs", "ferry:en-cs", 2, "Thanks!", "<v>Díky</v>!"),
        ("hyp.theirs", "ferry:en-cs", 1, SOURCES[1], "Trajekt <v>listí</v> devět."),
        ("new", "coat:en-cs", 1, "Thanks!", "<v>Tanky</v>!"),
        ("ours", "elsewhere", 1, "Thanks!", "<v>Dík</v>!"),
    )

    (answer,) = send(content, "mqm.tsv", set="en-cs")["sets"]

    found = [("new", 3, "Tanky"), ("ours", 2, "Dík"), ("ours", 3, "moc"), ("refA", 1, "odplouvá")]
    assert sorted(labels(api("manager"))) == [*found, ("theirs", 2, "Díky"), ("theirs", 3, "Poděkování")]
    assert scores("mqm") == {"new": 5, "ours": 5, "refA": 5, "theirs": 5}
    assert answer["report"]["left_out"] == {
        "segments that en-cs lacks": 1,
        "other texts than the stored outputs (theirs)": 1,
    }
    assert sorted(Run.objects.values_list("system__name", "version", "reference")) == [
        ("new", 1, ""),
        ("ours", 1, ""),
        ("refA", 1, "refA"),
        ("theirs", 1, ""),
    ]
    assert "nothing has changed" in send(content, "mqm.tsv", set="en-cs")["sets"][0]["summary"]


def test_without_documents_a_repeated_source_is_placed_by_its_neighbours_or_left_out(store, send, api):
    store({"plain/src.txt": lines(SOURCES), "plain/pred_ours.txt": lines(OURS)})
    content = mqm(
        ("ours", "a", 7, SOURCES[1], "<v>Loď</v> 😀 jede v devět."),
        ("ours", "a", 8, "Thanks!", "<v>Dík</v>!"),
        ("ours", "b", 1, "Thanks!", "<v>Díky</v> moc!"),
    )

    (answer,) = send(content, "mqm.tsv", set="plain")["sets"]

    assert labels(api("manager")) == [("ours", 1, "Loď"), ("ours", 2, "Dík")]
    assert answer["report"]["left_out"] == {"segments that plain has no single place for": 1}


def test_mqm_ratings_of_another_set_are_refused(en_cs, send):
    answer = send(mqm(("ours", "talk", 1, "Good morning.", "<v>Ráno</v>")), "mqm.tsv", set="en-cs", status=400)
    assert "has no rating that fits the set 'en-cs'" in answer["detail"]


@pytest.mark.parametrize("rows_stored_at_once", [0, 1000])
def test_a_zip_may_hold_the_layout_and_its_ratings(task, send, scores, settings, rows_stored_at_once):
    settings.MAX_ROWS_STORED_IN_REQUEST = rows_stored_at_once
    files = {path.replace("wmt/", "txt/"): text for path, text in (campaign() | campaign("en-zh")).items()}
    content = zipped(files | {"humeval/wave2.csv": export(FIRST), "humeval/wave3.csv": export(SECOND)})

    for status in (201, 200):
        send(content, "wmt.zip", metrics="wer", status=status if rows_stored_at_once else 202)

    assert scores() == {"ours": 47.5, "refA": 100, "theirs": 10}
    assert (set(scores("wer")), scores("esa (outside)")) == ({"ours", "theirs"}, {})
    assert AnnotationSession.objects.get().eval_set.slug == "en-cs"


def test_a_folder_of_waves_may_hold_other_files(en_cs, send, scores):
    files = {"humeval/wave2.csv": export(FIRST), "humeval/tools.py": "import csv", "humeval/ranks.csv": "a,b\n1,2\n"}
    (answer,) = send(zipped(files), "humeval.zip")["sets"]
    assert scores() == {"ours": 70, "refA": 100}
    assert [each.partition(",")[0].rpartition("/")[2] for each in answer["warnings"]] == ["ranks.csv: not read"]


def test_an_exported_session_comes_back_as_esa(en_cs, send, scores, api):
    send(FIRST)
    content = exported(api("manager"), AnnotationSession.objects.get().pk, "ratings")

    (again,) = send(content, "ratings.jsonl", set="en-cs")["sets"]
    send(content, "copy.jsonl", status=201)

    assert (again["summary"].partition("\n")[0], again["warnings"]) == ("en-cs: nothing has changed.", [])
    assert scores(slug="copy") == {"ours": 70, "refA": 100}
    assert list(scores("wer", "copy")) == ["ours"]


def test_ratings_that_stay_in_a_zip_are_not_given_to_its_changed_outputs(task, send, scores):
    send(zipped(campaign() | {"esa.csv": export(FIRST)}), "wmt.zip", metrics="wer", status=201)

    changed = campaign(ours=[*OURS[:1], "Velká loď odplouvá v devět.", *OURS[2:]])
    send(zipped(changed | {"esa.csv": export(FIRST)}), "wmt.zip")

    assert scores() == {"refA": 100}
    assert ErrorLabel.objects.get().prediction.run.version == 1

"""What a script, and the labelling page, ask of the server."""

import json
from uuid import uuid4

import pytest

from annotations.models import ErrorLabel
from tests.annotations.helpers import body
from tests.annotations.sessions.helpers import SYSTEMS, label, numbered_set
from tests.fixtures.files import flat_set, lines


@pytest.fixture
def study(start):
    return start(systems=SYSTEMS[:1])


def post_label(rater, item, content):
    return rater.client.post(f"/api/v1/assignments/{item['id']}/labels/", content, format="json")


def test_a_script_goes_from_a_new_session_to_its_export(store, start):
    store(flat_set(), score=False)
    study = start(set="ferry", systems=["poor"], annotators=["rater1"], overlap=1, blind=True)
    item, key = study.first.next(), str(uuid4())
    assert item["text"] == "Das Boot 😀 geht um neun."
    content = {"key": key, "start": 11, "end": 15, "classes": ["grammar"], "severity": "major", "comment": "fährt"}
    assert post_label(study.first, item, content).status_code == 201
    assert study.exported() == []
    assert study.first.submit(item).status_code == 200
    assert len(study.first.items()) == 3

    (row,) = study.exported()
    assert row.items() >= {**content, "annotator": "rater1", "system": "poor", "example": 0, "text": "geht"}.items()
    assert study.lead.get(study.url + "report/").json()["systems"]["poor"]["mqm"] == 5 / 4


# The output has 27 code points, and its source 8.
BAD_LABELS = [
    {"start": -1},
    {"end": 28},
    {"end": 2**70},
    {"start": 3, "end": 3},
    {"start": 5, "end": 2},
    {"start": 0.5},
    {"start": "first"},
    {"start": None},
    {"text": "not what stands there"},
    {"target": "source", "source_index": 0, "end": 9},
    {"target": "source", "source_index": 1},
    {"target": "missing"},
    {"target": "tuple", "tuple_index": 0, "start": None, "end": None},
    {"classes": ["no such class"]},
    {"severity": "fatal"},
    {"key": "7"},
    {"severity": "a\0b"},
]


@pytest.mark.database
def test_a_bad_label_gets_a_400_and_takes_the_rest_of_its_draft_with_it(study):
    (item, *_) = study.first.held()
    for fault in BAD_LABELS:
        assert post_label(study.first, item, label(**fault)).status_code == 400, fault
        assert study.first.save(item, [label(), label(**fault)], submit=True).status_code == 400, fault
    assert not ErrorLabel.objects.exists()
    assert study.ratings()["done"] == 0
    assert post_label(study.first, item, label(start=26, end=27)).json()["text"] == "0"


@pytest.mark.parametrize(
    ("protocol", "work"),
    [
        ("mqm", {"response": {"score": 50}}),
        ("mqm", {"dismissed": ["never offered"]}),
        ("mqm", {"labels": [label()] * 2}),
        ("mqm", {"seconds": -1}),
        ("esa", {"response": {"score": 101}}),
        ("esa", {"labels": [label(classes=["grammar"])]}),
        ("esa", {"submit": True}),
        ("pairwise", {"response": {"preferred": 2}}),
        ("pairwise", {"labels": [label(classes=[])]}),
    ],
)
def test_work_that_the_protocol_does_not_take_gets_a_400(start, protocol, work):
    rater = start(protocol=protocol).first
    assert rater.save(rater.held()[0], **work).status_code == 400


@pytest.mark.database
def test_a_label_sent_again_makes_no_twin_even_after_submission(study):
    item, content = study.first.next(), label()
    assert [post_label(study.first, item, content).status_code for _ in range(2)] == [201, 200]
    study.first.submit(item)
    assert post_label(study.first, item, content).status_code == 200
    assert post_label(study.first, item, label()).json()["code"] == "submitted"
    assert [row["key"] for row in study.exported()] == [content["key"]]


@pytest.mark.database
def test_a_key_cannot_take_over_another_persons_label(study):
    content, theirs = label(comment="mine"), study.second.held()[0]
    post_label(study.first, study.first.next(), content)
    for refusal in (post_label(study.second, theirs, content), study.second.save(theirs, [content])):
        assert refusal.status_code == 409
        assert b"mine" not in refusal.content
    assert ErrorLabel.objects.get().assignment.rater.user.username == "rater1"


@pytest.mark.database
def test_a_draft_sent_again_changes_nothing(study):
    item, labels = study.first.held()[0], [label(comment=" with spaces "), label()]
    answers = [study.first.save(item, labels, submit=True).json() for _ in range(2)]
    assert answers[0] == answers[1]
    assert answers[0]["progress"]["done"] == 1
    assert [(row["key"], row["version"]) for row in study.exported()] == [(each["key"], 1) for each in labels]


@pytest.mark.parametrize("stale", [{"labels": []}, {"labels": [label()]}, {"labels": [], "submit": True}])
@pytest.mark.database
def test_a_stale_tab_is_refused_and_given_the_newer_work(study, stale):
    item, newer = study.first.held()[0], label()
    post_label(study.first, item, newer)
    refusal = study.first.save(item, **stale)
    assert (refusal.status_code, refusal.json()["code"]) == (409, "stale")
    assert refusal.json()["item"] == study.first.draft(item)
    assert [each["key"] for each in study.first.draft(item)["draft"]["labels"]] == [newer["key"]]
    assert study.ratings()["done"] == 0


def test_undoing_a_deletion_brings_back_the_same_label_with_its_history(study):
    item, content = study.first.held()[0], label()
    for labels in ([content], [], [content], [{**content, "severity": "minor", "end": 3}]):
        item |= study.first.save(item, labels).json()
    stored = ErrorLabel.objects.get()
    assert [each.action for each in stored.revisions.all()] == ["created", "deleted", "restored", "edited"]
    assert (stored.text, stored.severity.slug) == ("0~0", "minor")


def test_a_pause_refuses_changes_with_a_code_and_takes_them_afterwards(study):
    item = study.first.held()[0]
    study.patch(state="paused")
    assert study.first.save(item, [label()]).json()["code"] == "paused"
    study.patch(state="open")
    assert study.first.save(item, [label()]).status_code == 200


@pytest.mark.parametrize(("name", "status"), [("rater2", 404), ("manager", 404), ("admin", 404), ("anonymous", 401)])
def test_nobody_else_reads_or_writes_a_persons_draft(study, api, name, status):
    url, other = f"/api/v1/assignments/{study.first.next()['id']}/", api(name)
    answers = [
        other.get(url + "draft/"),
        other.get(url + "labels/"),
        other.put(url + "draft/", {"labels": [], "version": 1}, format="json"),
        other.post(url + "labels/", label(), format="json"),
    ]
    assert {answer.status_code for answer in answers} == {status}


def test_an_item_comes_with_its_own_document_and_its_own_systems_neighbours(start, numbered):
    numbered.examples.filter(position__in=[1, 2, 3]).update(document="one")
    rater = start(systems=SYSTEMS[1:2], slice="index=2").first
    html = rater.held()[0]["html"]
    assert [n for n in range(6) if f"source {n}" in html] == [1, 2, 3]
    assert [n for n in range(6) if f"{n}~1 a{n}" in html] == [1, 2, 3]


@pytest.mark.parametrize("shown", [True, False])
def test_the_reference_is_sent_only_if_the_session_shows_it(start, shown):
    rater = start(options={"reference": shown}).first
    assert ("reference 0" in json.dumps(rater.held())) == shown
    assert ("reference 0" in json.dumps(rater.next())) == shown


def test_the_fate_of_each_suggestion_is_reported(store, start):
    texts = {"src_en": "It costs 40 euros.", "ref_A": "Es kostet 40 Euro.", "pred_a": "Es kostet 50 Euro."}
    store({f"prices/{stem}.txt": lines([text] * 4) for stem, text in texts.items()}, score=False)
    study = start(set="prices", systems=["a"], suggestions=True)
    works = [
        lambda made: {"labels": [made]},
        lambda made: {"labels": [{**made, "severity": "minor"}]},
        lambda made: {"dismissed": [made["suggestion"]]},
        lambda made: {},
    ]
    for work in works:
        item = study.first.held()[0]
        (offer,) = item["suggestions"]
        made = {**offer["label"], "key": str(uuid4()), "suggestion": offer["id"]}
        assert study.first.save(item, submit=True, **work(made)).status_code == 200

    fates = study.lead.get(study.url + "report/").json()["suggestions"]
    assert fates == {"number": {"kept": 1, "edited": 1, "deleted": 1, "ignored": 1}}
    assert [(row["text"], row["origin"]) for row in study.exported()] == [("50", "suggestion")] * 2


def test_no_suggestion_is_sent_unless_the_lead_asks(store, start):
    store({**numbered_set(1, "blank"), "blank/pred_Quokka.txt": "\n"}, score=False)
    offers = [start(set="blank", systems=["Quokka"], suggestions=on).first.held()[0]["suggestions"] for on in (1, 0)]
    assert list(map(len, offers)) == [1, 0]


def test_an_omission_marked_in_the_source_reaches_every_export(study):
    item = study.first.held()[0]
    omission = label(target="source", source_index=0, start=0, end=6, classes=["omission"])
    study.first.save(item, [omission], submit=True)
    assert [(row["target"], row["text"]) for row in study.exported()] == [("source", "source")]
    assert "\t<v>source</v> 0\t" in body(study.lead.get(study.url + "labels/?format=mqm"))


@pytest.mark.parametrize(
    ("setup", "estimated"),
    [
        ({"overlap": 3}, False),
        ({"overlap": 2}, True),
        ({"overlap": 3, "check_share": 0.2}, True),
        ({"overlap": 3, "invite": True}, True),
    ],
)
def test_a_total_is_called_an_estimate_while_it_can_change(start, setup, estimated):
    rater = start(**setup).first
    assert rater.client.post(rater.url + "items/").json()["progress"]["estimated"] is estimated
    done = len(rater.items())
    assert rater.client.post(rater.url + "items/").json()["progress"] == {
        "done": done,
        "total": done,
        "estimated": False,
    }


def test_an_empty_output_of_a_source_is_flagged_but_can_be_submitted_as_clean(start, store):
    texts = {"src_en": ["one", "two", ""], "ref_A": ["eins", "zwei", "drei"], "pred_Mute": ["eins", " ", ""]}
    store({f"gaps/{stem}.txt": lines(each) for stem, each in texts.items()}, score=False)
    rater = start(set="gaps", systems=["Mute"]).first
    assert [item["empty"] for item in rater.held()] == [False, True, False]
    assert len(rater.items()) == 3

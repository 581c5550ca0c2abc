"""A rater is a person, an imported name or a model."""

import json

import pytest
from django.db import IntegrityError, transaction

from annotations.models import AnnotationSession, Rater
from annotations.sessions.rater_names import rater_names
from evalhub.accounts.models import User
from tests.annotations.reports.helpers import export, imported, report
from tests.annotations.sessions.helpers import SYSTEMS
from tests.fixtures.admin_forms import AdminForm

RATINGS = (
    b"system\tdoc\tdoc_id\tseg_id\trater\tsource\ttarget\tcategory\tseverity\n"
    b"ours\tferry\t1\t1\tviewer\tDie Faehre\t<v>A</v> ferry\tFluency/Grammar\tMinor\n"
    b"ours\tferry\t1\t1\tr2\tDie Faehre\tA <v>ferry</v>\tFluency/Grammar\tMajor\n"
)


@pytest.mark.database
def test_the_database_gives_accounts_only_to_people_and_each_name_to_one_rater_of_a_kind(people):
    Rater.objects.of(people["manager"])
    Rater.objects.bulk_create(Rater(kind=kind, name="r1") for kind in ("imported", "model"))
    for fields in (
        {"kind": "person"},
        {"kind": "person", "user": people["viewer"], "name": "r2"},
        {"kind": "person", "user": people["manager"]},
        {"kind": "model", "user": people["viewer"], "name": "r2"},
        {"kind": "imported", "name": "r1"},
        {"kind": "other", "name": "r2"},
    ):
        with pytest.raises(IntegrityError), transaction.atomic():
            Rater.objects.create(**fields)


@pytest.mark.database
def test_no_two_raters_go_by_one_name(people):
    expected = {Rater.objects.of(people["viewer"]).pk: "viewer"}
    for kind, name, shown in (
        ("imported", "viewer", "imported:viewer"),
        ("model", "viewer", "viewer (model-labelled)"),
        ("imported", "model:viewer", "imported:model:viewer"),
        ("imported", "imported:viewer", "imported:imported:viewer"),
        ("imported", "r1", "r1"),
        ("model", "r1", "r1 (model-labelled)"),
        ("imported", "team:r1", "team:r1"),
    ):
        expected[Rater.objects.create(kind=kind, name=name).pk] = shown
    assert rater_names(expected) == expected


def test_an_import_makes_no_account_and_a_namesake_is_excluded_alone(api, people):
    admin, accounts = api("admin"), User.objects.count()
    session = imported(admin, RATINGS)
    assert User.objects.count() == accounts
    AnnotationSession.objects.get().participants.create(rater=Rater.objects.of(people["viewer"]))
    url = f"/api/v1/sessions/{session}/"
    assert admin.get(url).json()["annotators"] == ["imported:r2", "imported:viewer", "viewer"]
    labels = map(json.loads, export(admin, session, "jsonl").splitlines())
    assert {each["text"]: each["annotator"] for each in labels} == {"A": "imported:viewer", "ferry": "r2"}

    assert admin.patch(f"{url}people/viewer/", {"excluded": True}, format="json").status_code == 200
    raters = report(admin, session)["raters"]
    assert {name: (own["ratings"], own["excluded"]) for name, own in raters.items()} == {
        "r2": (1, False),
        "imported:viewer": (1, False),
        "viewer": (0, True),
    }


def test_a_renamed_account_keeps_its_ratings_in_a_report_that_was_read_before(start):
    study = start(sample=1, systems=SYSTEMS[:1])
    study.first.rate()
    assert report(study.lead, study.id)["raters"]["rater1"]["ratings"] == 1
    User.objects.filter(username="rater1").update(username="renamed")
    assert report(study.lead, study.id)["raters"]["renamed"]["ratings"] == 1


def test_the_admin_deletes_an_account_only_if_it_has_no_work(start, people, signed_in):
    study, admin = start(sample=1, systems=SYSTEMS[:1]), signed_in("admin")
    study.first.rate()
    for name in ("rater1", "rater2"):
        admin.post(f"/admin/accounts/user/{people[name].pk}/delete/", {"post": "yes"})
    assert list(study.people()) == ["rater1", "rater3"]
    assert not User.objects.filter(username="rater2").exists()


def test_the_admin_adds_someone_who_has_never_rated_beside_imported_raters(api, people, signed_in):
    session = imported(api("admin"), RATINGS)

    def add():
        page = AdminForm(signed_in("admin"), f"/admin/annotations/annotationsession/{session}/change/")
        rows = page.data["participants-TOTAL_FORMS"]
        return page.post({"participants-TOTAL_FORMS": rows + 1, f"participants-{rows}-rater": people["viewer"].pk})

    assert [add().status_code, add().status_code] == [302, 200]
    team = AnnotationSession.objects.get().participants.all()
    assert sorted(map(str, team)) == ["imported:r2", "imported:viewer", "viewer"]

"""Any rows of an inline may trade their unique values, and labels mean afterwards what they meant before."""

import pytest

from annotations.models import Assignment, ErrorClass, ErrorLabel, Severity, Taxonomy
from annotations.rating.suggestions import fates
from tests.annotations.reports.helpers import column, export, imported, mark, report, work
from tests.annotations.sessions.helpers import label
from tests.fixtures.admin_forms import AdminForm

pytestmark = pytest.mark.database
KEPT = ("fluency", "grammar", "punctuation")


@pytest.fixture
def page(db, signed_in):
    mqm = Taxonomy.objects.get(slug="mqm")
    mqm.classes.exclude(slug__in=KEPT).delete()
    return AdminForm(signed_in("admin"), f"/admin/annotations/taxonomy/{mqm.pk}/change/")


def swap(page, prefix, first, second, field="slug"):
    one, other = (page.row(prefix, slug=slug) + field for slug in (first, second))
    page.data[one], page.data[other] = page.data[other], page.data[one]


def test_after_a_swap_labels_keep_their_names_weights_and_history(page, start, api):
    study = start(blind=False)
    work(study.first, lambda rater, item: mark(rater, item, severity="minor", classes=["punctuation"]), count=1)
    offer = {"id": "s", "rule": "dots", "dismissed": False, "label": {"classes": ["punctuation"], "severity": "minor"}}
    Assignment.objects.filter(state="submitted").update(suggestions=[offer])
    ErrorLabel.objects.update(origin="suggestion", extra={"suggestion": "s"})
    earlier_file = export(study.lead, study.id, "mqm")
    swap(page, "severities", "minor", "major")
    swap(page, "classes", "grammar", "punctuation")

    assert page.post().status_code == 302
    kept = ErrorLabel.objects.get()
    assert (kept.severity.name, kept.severity.slug, kept.classes.get().name) == ("Minor", "major", "Punctuation")
    assert {"classes": ["grammar"], "severity": "major"}.items() <= kept.revisions.get().content.items()
    assert fates(study.session)["dots"]["kept"] == 1
    assert b"\tFluency/Punctuation\tMinor\t" in export(study.lead, study.id, "mqm")
    for session in (study.id, imported(api("admin"), earlier_file)):
        assert 0.1 in column(report(api("admin"), session), "mqm").values()


def test_a_change_that_is_not_yet_submitted_follows_a_swap(page, start):
    rater = start().first
    item = rater.held()[0]
    item |= rater.save(item, submit=True).json()
    assert rater.save(item, [label(severity="minor")], reopen=True).status_code == 200
    swap(page, "severities", "minor", "major")

    assert page.post().status_code == 302
    assert [each["severity"] for each in rater.draft(item)["draft"]["labels"]] == ["major"]
    assert "Ask those who label to reload" in page.client.get("/admin/").text


def test_keys_and_names_can_be_swapped_too(page):
    before = dict(Severity.objects.filter(taxonomy__slug="mqm").values_list("slug", "hotkey"))
    swap(page, "severities", "minor", "major", "hotkey")
    swap(page, "classes", "grammar", "punctuation", "name")

    assert page.post().status_code == 302
    assert Severity.objects.get(taxonomy__slug="mqm", slug="minor").hotkey == before["major"]
    assert ErrorClass.objects.get(taxonomy__slug="mqm", slug="grammar").name == "Punctuation"


def test_a_row_may_take_the_slug_of_a_later_one_that_is_deleted(page):
    grammar, punctuation = (page.row("classes", slug=slug) for slug in ("grammar", "punctuation"))
    first, later = sorted([grammar, punctuation])
    name, slug = page.data[first + "name"], page.data[later + "slug"]

    assert page.post({first + "slug": slug, later + "DELETE": "on"}).status_code == 302
    assert ErrorClass.objects.get(taxonomy__slug="mqm", slug=slug).name == name


def test_a_slug_that_was_taken_since_the_page_opened_is_refused(page):
    Taxonomy.objects.get(slug="mqm").severities.create(slug="fatal", name="Fatal", weight=50)
    assert "added meanwhile" in page.post({page.row("severities", slug="major") + "slug": "fatal"}).text


@pytest.mark.parametrize(
    ("prefix", "slug", "field", "value", "message"),
    [
        ("severities", "minor", "slug", "major", "duplicate"),
        ("severities", "minor", "DELETE", "on", "no severity named minor"),
        ("classes", "grammar", "name", "punctuation", "Two classes with the same parent"),
    ],
)
def test_what_would_blur_a_meaning_is_refused(page, prefix, slug, field, value, message):
    assert message in page.post({page.row(prefix, slug=slug) + field: value}).text


def test_a_participants_row_stays_with_its_person(start, signed_in):
    study = start()
    before = list(study.session.participants.order_by("pk").values_list("pk", "rater"))
    page = AdminForm(signed_in("admin"), f"/admin/annotations/annotationsession/{study.id}/change/")
    swapped = {"participants-0-rater": before[1][1], "participants-1-rater": before[0][1]}

    assert page.post(swapped).status_code == 302
    assert list(study.session.participants.order_by("pk").values_list("pk", "rater")) == before


def test_two_members_can_trade_their_rows(task, people, signed_in):
    page = AdminForm(signed_in("admin"), f"/admin/benchmarks/task/{task.pk}/change/")
    viewer, submitter = (page.row("memberships", role=role) + "user" for role in ("viewer", "submitter"))

    assert page.post({viewer: page.data[submitter], submitter: page.data[viewer]}).status_code == 302
    roles = dict(task.memberships.values_list("user__username", "role"))
    assert (roles["viewer"], roles["submitter"]) == ("submitter", "viewer")

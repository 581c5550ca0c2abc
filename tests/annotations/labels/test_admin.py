import pytest
from django.db import IntegrityError
from django.db.models import ProtectedError

from annotations.labels.standing_session import standing_session
from annotations.models import AnnotationSession, ErrorClass, ErrorLabel, Taxonomy
from evalhub.benchmarks.models import EvalSet
from tests.annotations.helpers import add, exported, post

KEPT = ("accuracy", "mistranslation", "fluency", "grammar", "register")


@pytest.fixture(autouse=True)
def fewer_classes(db):
    """The test client copies the context of every widget, which makes a long form slow."""
    ErrorClass.objects.filter(taxonomy__slug="mqm").exclude(slug__in=KEPT).delete()


def edit_classes(client, **changes):
    """Sends MQM's form back as it came, but for `changes`: {field: value} by a class's slug."""
    url = f"/admin/annotations/taxonomy/{Taxonomy.objects.get(slug='mqm').pk}/change/"
    context = client.get(url).context
    forms = [context["adminform"].form]
    for inline in context["inline_admin_formsets"]:
        forms += [inline.formset.management_form, *inline.formset.forms]
    data = {field.html_name: field.value() for form in forms for field in form if field.value() is not None}
    for form in context["inline_admin_formsets"][1].formset.forms:
        data |= {form.add_prefix(name): value for name, value in changes.get(form.instance.slug, {}).items()}
    return client.post(url, data)


def test_only_an_unused_class_can_be_deleted(signed_in, api, eval_set):
    add(api("viewer"))
    assert "Labels that use it: 1" in edit_classes(signed_in("admin"), mistranslation={"DELETE": "on"}).text
    assert edit_classes(signed_in("admin"), register={"DELETE": "on"}).status_code == 302
    assert [each.slug for each in ErrorClass.objects.filter(slug__in=["mistranslation", "register"])] == [
        "mistranslation"
    ]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"grammar": {"hotkey": "m"}}, "hotkey m is used 2 times"),
        ({"grammar": {"slug": "any"}}, "Choose another slug"),
        ({"grammar": {"colour": "red;x"}}, "Write a colour"),
        ({"grammar": {"weights": '{"minor": "1"}'}}, "Give a number"),
        ({"grammar": {"weights": '{"minr": 2}'}}, "no severity named minr"),
        ({"fluency": {"DELETE": "on"}}, "being deleted"),
    ],
)
def test_a_broken_taxonomy_is_refused(signed_in, changes, message):
    assert message in edit_classes(signed_in("admin"), **changes).text


def test_parents_cannot_run_in_a_circle(signed_in):
    grammar = ErrorClass.objects.get(slug="grammar")
    assert "run in a circle" in edit_classes(signed_in("admin"), fluency={"parent": grammar.pk}).text


def test_a_class_and_its_children_can_be_deleted_together(signed_in):
    family = {slug: {"DELETE": "on"} for slug in ("fluency", "grammar", "register")}
    edit_classes(signed_in("admin"), **family)
    assert not ErrorClass.objects.filter(slug__in=family).exists()


def test_a_set_can_be_given_another_taxonomy_before_its_first_label(signed_in, api, eval_set):
    form = {"name": "Ours", "eval_set": eval_set.pk, "taxonomy": Taxonomy.objects.get(slug="correction").pk}
    signed_in("admin").post("/admin/annotations/annotationsession/add/", form)
    assert [post(api("viewer"), classes=[slug]).status_code for slug in ("grammar", "overcorrection")] == [400, 201]


def test_labels_are_searched_and_deleted_with_history(signed_in, api, eval_set):
    add(api("viewer"))
    label, client = ErrorLabel.objects.get(), signed_in("admin")
    assert "Mistranslation" in client.get("/admin/annotations/errorlabel/?q=geht&severity__slug=major").text
    client.post("/admin/annotations/errorlabel/", {"action": "mark_deleted", "_selected_action": label.pk})
    assert exported(api("viewer")) == []
    assert "version 2" in client.get(f"/admin/annotations/errorlabel/{label.pk}/change/").text


def test_nothing_that_has_labels_can_be_deleted(signed_in, api, people, eval_set):
    add(api("viewer"))
    page = signed_in("admin").post(f"/admin/benchmarks/evalset/{eval_set.pk}/delete/", {"post": "yes"})
    assert "Archive it instead" in page.text
    label = ErrorLabel.objects.get()
    for owner in (people["viewer"], label.prediction.run, label.classes.get(), label.assignment.session):
        with pytest.raises(ProtectedError):
            owner.delete()


def test_a_set_without_labels_can_be_deleted(signed_in, eval_set):
    standing_session(eval_set)
    signed_in("admin").post(f"/admin/benchmarks/evalset/{eval_set.pk}/delete/", {"post": "yes"})
    assert not EvalSet.objects.exists()


def test_a_set_cannot_have_two_standing_sessions(eval_set):
    first = standing_session(eval_set)
    with pytest.raises(IntegrityError):
        AnnotationSession.objects.create(eval_set=eval_set, taxonomy=first.taxonomy, standing=True)

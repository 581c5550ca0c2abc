import pytest

from annotations.models import Taxonomy
from annotations.taxonomies.tree import TaxonomyTree
from scoring import registry
from scoring.oie.suggestions import CLASSES


@pytest.mark.parametrize(
    ("classes", "severity", "penalty"),
    [
        (["grammar"], "minor", 1),
        (["grammar"], "major", 5),
        (["grammar"], "critical", 5),
        (["grammar"], "", 1),
        (["punctuation"], "minor", 0.1),
        (["punctuation"], "major", 5),
        (["non_translation"], "minor", 25),
        (["non_translation"], "neutral", 0),
        (["source_issue"], "major", 0),
        (["creative_reinterpretation"], "major", 0),
        (["punctuation", "grammar"], "minor", 1),
        ([], "major", 5),
    ],
)
def test_mqm_has_the_published_weights(db, classes, severity, penalty):
    assert TaxonomyTree(Taxonomy.objects.get(slug="mqm")).penalty(classes, severity) == penalty


def test_a_class_inherits_weights_and_colour(db):
    mqm = Taxonomy.objects.get(slug="mqm")
    parent = mqm.classes.get(slug="source_issue")
    mqm.classes.create(slug="typo", name="Typo", parent=parent)
    tree = TaxonomyTree(mqm)
    assert (tree.penalty(["typo"], "major"), tree.colour("typo")) == (0, parent.colour)


def test_every_kind_has_its_taxonomy(api):
    listed = {each["slug"] for each in api("anonymous").get("/api/v1/taxonomies/").json()["results"]}
    assert listed >= {"correction", *(kind.taxonomy for kind in registry.kinds().values())}


def test_oie_has_the_classes_that_are_suggested(api):
    oie = api("viewer").get("/api/v1/taxonomies/oie/").json()
    assert (tuple(each["slug"] for each in oie["classes"]), oie["severities"]) == (CLASSES, ["minor", "major"])


def test_a_taxonomy_of_the_site_needs_a_sign_in(api):
    Taxonomy.objects.create(slug="ours", name="Ours")
    assert [api(name).get("/api/v1/taxonomies/ours/").status_code for name in ("anonymous", "viewer")] == [404, 200]


def test_a_kind_whose_taxonomy_does_not_exist_is_told_so(eval_set, signed_in, monkeypatch):
    monkeypatch.setattr(type(eval_set.task.get_kind()), "taxonomy", "topics")
    response = signed_in("manager").get("/tasks/mt/ferry/labels/")
    assert response.status_code == 400
    assert "taxonomy &#x27;topics&#x27;, which does not exist" in response.text

"""A manager edits the task's taxonomy. Nobody else's changes, and its labels keep their meaning."""

import pytest

from annotations.exchange.imports.taxonomies import TaxonomyNeeds, taxonomy_for
from annotations.labels.services import Draft, add_label
from annotations.labels.targets import Place
from annotations.models import AnnotationSession, Assignment, ErrorLabel, Taxonomy
from annotations.rating.suggestions import _classes
from annotations.sessions.services import create_session
from annotations.taxonomies.queries import default_taxonomy, taxonomy_choices
from annotations.taxonomies.tree import TaxonomyTree
from evalhub.benchmarks import tasks
from scoring.errors import InputError
from scoring.human.ratings import ErrorSpan
from tests.annotations.reports.helpers import column, export, imported, mark, report, strict, work
from tests.annotations.sessions.helpers import numbered_set
from tests.fixtures.tabs import Tab

PAGE = "/tasks/mt/-/taxonomy/"
WEIGHTS = "Save the weights"


@pytest.fixture
def tab(signed_in):
    """`tab()` is the list of classes, `tab("grammar")` that class's form, and `tab("")` the form for a new one."""
    client = signed_in("manager")
    return lambda slug=None: Tab(client, PAGE if slug is None else f"{PAGE}class/{slug and '?slug='}{slug}")


@pytest.fixture
def rated(start):
    """By `strict`, Quokka has a penalty of 0, Narwhal 1 and Axolotl 7.5."""
    study = start(blind=False)
    work(study.first, strict)
    return study


def tree(task):
    return TaxonomyTree(default_taxonomy(task))


def press(tab, **button):
    return tab().client.post(PAGE, button, follow=True)


def leaderboard(api):
    systems = api("manager").get("/api/v1/tasks/mt/sets/numbered/scores/").json()["systems"]
    return {name: scores["mqm"]["score"] for name, scores in systems.items()}


@pytest.mark.database
def test_a_weight_rescores_this_task_and_no_other(rated, tab, api, run_jobs):
    elsewhere = imported(api("admin"), export(rated.lead, rated.id, "mqm"))
    built_in = api("anonymous").get("/api/v1/taxonomies/mqm/").json()
    assert "scores, reports and exports of Study (numbered)." in tab().text

    assert "The scores of 1 session are being computed again" in tab().press(WEIGHTS, weight_major="10").text
    run_jobs()

    assert leaderboard(api) == column(report(rated.lead, rated.id), "mqm") == {"Quokka": 0, "Narwhal": 1, "Axolotl": 15}
    assert "|weights:mqm_mt|" in api("manager").get("/api/v1/tasks/mt/sets/numbered/scores/").text
    assert column(report(api("admin"), elsewhere), "mqm")["Axolotl"] == 7.5
    assert api("anonymous").get("/api/v1/taxonomies/mqm/").json() == built_in


def test_a_renamed_and_retired_class_keeps_its_labels(rated, tab, api):
    def labels():
        """Without the fields that name the taxonomy, and the classes' paths."""
        return [{**row, "taxonomy": None, "for_import": None} for row in rated.exported()]

    before = labels()
    tab("grammar").press("Save", name="Syntax")
    press(tab, retire="fluency")

    assert labels() == before
    assert b"\tFluency/Syntax\tMinor\t" in export(rated.lead, rated.id, "mqm")
    assert column(report(rated.lead, rated.id), "mqm")["Narwhal"] == 1
    grammar = next(c for c in rated.lead.get("/api/v1/taxonomies/mqm_mt/").json()["classes"] if c["slug"] == "grammar")
    assert (grammar["retired"], grammar["hotkey"]) == (True, "")


def test_a_class_that_moves_under_a_free_one_rescores(rated, tab, api, run_jobs):
    assert "being computed again" in tab("grammar").press("Save", parent="source_issue").text
    run_jobs()
    assert leaderboard(api)["Narwhal"] == 0


def test_work_that_began_before_the_copy_goes_on(start, tab, task):
    study = start(blind=False)
    item = study.first.next()
    loaded = Assignment.objects.select_related("session__taxonomy").get(pk=item["id"])
    tab("").press("Add the class", name="Tone", parent="style", hotkey="Z", colour="#12937a", weight_minor="2")

    add_label(assignment=loaded, prediction=loaded.predictions.get(), draft=Draft(Place(start=2, end=3), ["grammar"]))
    mark(study.first, item, classes=["tone"], severity="minor")

    assert set(ErrorLabel.objects.values_list("classes__taxonomy__task", flat=True)) == {task.pk}
    own = tree(task)
    assert (own.path("tone"), own.classes["tone"].hotkey, own.penalty(["tone"], "minor")) == ("Style/Tone", "z", 2)


def test_new_sessions_and_sets_get_the_copy(numbered, tab, task, api):
    tab("").press("Add the class", name="Tone")
    label = {"system": "Quokka", "example": 0, "start": 0, "end": 1, "classes": ["tone"]}
    assert api("viewer").post("/api/v1/tasks/mt/sets/numbered/labels/", label, format="json").status_code == 201
    for slug in ("", "mqm", "mqm_mt"):
        assert create_session(eval_set=numbered, creator=None, name="Next", taxonomy=slug).taxonomy.task == task
    assert taxonomy_choices(task)[1] == ("mqm", "MQM for mt") and len(taxonomy_choices(task)) == 4


def test_a_new_severity_is_scored_and_survives_an_export(start, tab, task, api):
    study = start(blind=False)
    Tab(tab().client, f"{PAGE}severity/").press("Add the severity", name="Blocker", hotkey="9", weight="40")
    Tab(tab().client, f"{PAGE}severity/?slug=blocker").press("Save", name="Fatal")
    assert "Another severity" in Tab(tab().client, f"{PAGE}severity/?slug=minor").press("Save", name="fatal").text
    work(study.first, lambda rater, item: mark(rater, item, classes=["grammar"], severity="blocker"))

    again = imported(api("admin"), export(study.lead, study.id, "mqm"))
    assert set(column(report(api("admin"), again), "mqm").values()) == {40}
    weights = [tree(task).penalty([slug], "blocker") for slug in ("punctuation", "source_issue", "non_translation")]
    assert weights == [40, 0, 25]


@pytest.mark.parametrize(("weight", "slug"), [("5", "mqm_mt"), ("10", "imported-")])
def test_an_import_takes_the_copy_unless_that_would_change_its_scores(tab, task, weight, slug, numbered):
    tab().press(WEIGHTS, weight_neutral="0.5", weight_major=weight)
    needs = TaxonomyNeeds([ErrorSpan(("Fluency/Grammar",), "major")], "ratings.tsv")
    taxonomy = taxonomy_for(needs, numbered)
    assert (taxonomy.slug[: len(slug)], taxonomy.task) == (slug, task)


def test_rules_still_suggest_a_renamed_class_and_not_a_retired_one(tab, task):
    tab("untranslated").press("Save", name="Left in English")
    press(tab, retire="omission")
    span = ErrorSpan(("Accuracy/Source language fragment", "Accuracy/Omission"))
    assert _classes(span, tree(task)) == ["untranslated"]


def test_only_members_read_it_and_only_its_task_uses_it(tab, api, store):
    tab("").press("Add the class", name="Secret product")
    allowed = {"anonymous": False, "outsider": False, "annotator": True, "viewer": True, "admin": True}
    assert {name: "Secret" in api(name).get("/api/v1/taxonomies/").text for name in allowed} == allowed
    assert api("outsider").get("/api/v1/taxonomies/mqm_mt/").status_code == 404
    other = store(numbered_set(), score=False, into=tasks.create_task(name="other", kind="generation", creator=None))
    with pytest.raises(InputError, match=r"no taxonomy named 'mqm_mt'\. There are: correction, mqm, oie, ranking\."):
        create_session(eval_set=other, creator=None, name="Study", taxonomy="mqm_mt")


def test_the_taxonomy_of_an_imported_file_belongs_to_its_task(rated, api):
    ratings = export(rated.lead, rated.id, "mqm").replace(b"Fluency/Grammar", b"Secret")
    session = AnnotationSession.objects.get(pk=imported(api("admin"), ratings))
    assert session.taxonomy.task == session.eval_set.task
    assert "Secret" not in api("manager").get("/api/v1/taxonomies/").text


def test_tabs_from_before_the_copy_save_only_what_they_changed(tab, task):
    first, second, third, weights = tab("grammar"), tab("grammar"), tab("grammar"), tab()
    first.press("Save", name="Syntax")
    second.press("Save", description="Word order.")
    weights.press(WEIGHTS, weight_minor="2")

    assert "changed to “Syntax” after you opened the page" in third.press("Save", name="Morphology").text
    grammar = tree(task).classes["grammar"]
    assert (grammar.name, grammar.description, grammar.hotkey) == ("Syntax", "Word order.", "g")
    assert (task.taxonomies.count(), tree(task).penalty([], "minor")) == (1, 2)


def test_a_move_that_is_sent_twice_moves_once(tab, task):
    for _ in range(2):
        press(tab, up="omission mistranslation")
    press(tab, down="addition untranslated")
    assert list(tree(task).classes)[1:5] == ["omission", "mistranslation", "untranslated", "addition"]
    assert "no longer side by side" in press(tab, up="omission grammar").text


def test_a_retired_class_gives_up_its_key(tab, task):
    press(tab, retire="grammar")
    tab("spelling").press("Save", hotkey="g")
    press(tab, restore="grammar")
    assert [tree(task).offered[slug].hotkey for slug in ("grammar", "spelling")] == ["", "g"]


@pytest.mark.parametrize(
    ("slug", "entered", "message"),
    [
        ("grammar", {"name": "spelling!"}, "Two classes with the same parent"),
        ("grammar", {"name": "x" * 195}, "over 200 characters"),
        ("style", {"name": "No error"}, "means that there is no error"),
        ("grammar", {"name": "Either/or"}, "a slash separates"),
        ("grammar", {"hotkey": "m"}, "by Mistranslation and Grammar"),
        ("grammar", {"weight_minor": "-1"}, "greater than or equal to 0"),
        ("fluency", {"parent": "grammar"}, "Select a valid choice"),
        ("punctuation", {}, "Nothing was changed"),
    ],
)
def test_a_refused_or_empty_edit_makes_no_copy(tab, slug, entered, message):
    assert message in tab(slug).press("Save", **entered).text
    assert not Taxonomy.objects.filter(builtin=False).exists()


def test_the_history_says_who_changed_what_from_what(tab, task):
    tab("grammar").press("Save", name="Syntax")
    tab().press(WEIGHTS, weight_neutral="0.5")
    press(tab, retire="style")
    press(tab, up="omission mistranslation")

    assert list(
        task.changes.filter(subject="taxonomy", author="manager").order_by("pk").values_list("text", flat=True)
    ) == [
        "Copied MQM as MQM for mt, for this task alone",
        "Changed the name of the class “Syntax” from “Grammar” to “Syntax” in MQM for mt",
        "Changed the weight of the severity “Neutral” from “0” to “0.5” in MQM for mt",
        "Retired the class “Style” in MQM for mt",
        "Changed the order of “Omission”, “Mistranslation” in MQM for mt",
    ]


def test_a_task_without_labels_can_still_be_deleted(numbered, tab, task):
    tab("").press("Add the class", name="Tone")
    create_session(eval_set=numbered, creator=None, name="Next")
    task.delete()
    assert not Taxonomy.objects.filter(builtin=False).exists()

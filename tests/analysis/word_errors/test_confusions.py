"""The commonest confusions, on the page, over REST and as a filter."""

from dataclasses import replace
from urllib.parse import urlsplit

import pytest
from bs4 import BeautifulSoup

from evalhub.benchmarks.models import AlignedRun, EvalSet, Job
from evalhub.scores import aligned_runs, scheduling
from scoring.errors import InputError
from tests.fixtures.transcripts import KEEN, PAGE, REFERENCES, REST, one_line, talk


@pytest.fixture
def confusions(api):
    return lambda query="": api("viewer").get(f"{REST}confusions/?{query}").json()


@pytest.fixture
def opened(api):
    """The examples that a link to the examples page selects."""

    def indexes(url):
        return [row["index"] for row in api("viewer").get(f"{REST}examples/?{urlsplit(url).query}").json()["results"]]

    return indexes


def listed(found, kind="substitutions"):
    return [(each["reference"], each["output"], each["examples"], each["systems"]) for each in found[kind]]


def test_confusions_are_counted_for_each_system(store, confusions):
    store(talk())

    found = confusions()

    assert listed(found) == [("ferry", "fairy", 3, {"dull": 1, "keen": 3}), ("left", "lift", 1, {"dull": 1, "keen": 0})]
    assert listed(found, "insertions") == [("", "so", 1, {"dull": 0, "keen": 1})]
    assert listed(found, "deletions") == [("the", "", 2, {"dull": 2, "keen": 0})]
    assert found["systems"]["dull"] == {"substitutions": 2, "insertions": 0, "deletions": 2, "reference_length": 19}


@pytest.mark.parametrize(
    ("query", "count", "indexes"), [("", 4, [0, 1, 2]), ("tag=sea", 3, [0, 2]), ("systems=dull", 1, [1])]
)
def test_a_confusion_opens_exactly_the_examples_that_it_counts(store, confusions, opened, query, count, indexes):
    store(talk())

    commonest = confusions(query)["substitutions"][0]

    assert (commonest["count"], commonest["examples"]) == (count, len(indexes))
    assert opened(commonest["url"]) == indexes


def test_each_count_on_the_page_opens_its_systems_examples(store, signed_in, opened):
    store(talk())

    page = BeautifulSoup(signed_in("viewer").get(f"{PAGE}confusions/").text, "html.parser")

    links = page.select("[data-table=substitutions] tbody tr:first-child .number a")
    assert [(link.text, opened(link["href"])) for link in links] == [
        ("4", [0, 1, 2]),
        ("3", [0, 1, 2]),
        ("1", [1]),
        ("3", [0, 2]),
    ]


@pytest.mark.parametrize(
    ("reference", "output", "metric"), [("at 9:30", "at 5%3A", "wer"), ("a b", "a-b", "cer"), ("a b", "a,b", "cer")]
)
def test_any_word_survives_the_address(store, confusions, opened, reference, output, metric):
    store(one_line(reference, output, metrics=[metric], normalize="none"))

    assert opened(confusions()["substitutions"][0]["url"]) == [0]


@pytest.mark.parametrize("door", [PAGE, REST])
def test_csv_has_all_three_kinds(store, signed_in, door):
    store(talk())

    assert signed_in("viewer").get(f"{door}confusions/?format=csv&limit=1").text.lstrip("\ufeff").splitlines() == [
        "error,reference,output,count,examples,count:dull,count:keen",
        "substitution,ferry,fairy,4,3,1,3",
        "insertion,,so,1,1,0,1",
        "deletion,the,,2,2,2,0",
    ]


def test_confusions_follow_replaced_references(store, confusions):
    store(talk())

    store(talk(ref_A=[each.replace("ferry", "fairy") for each in REFERENCES]), replace_references=True)

    assert listed(confusions("systems=keen")) == [("fairy", "ferry", 1, {"keen": 1})]


def test_confusions_of_earlier_options_are_never_shown(store, confusions, run_jobs):
    eval_set = store(talk())

    scheduling.configure_set(eval_set=eval_set, metrics=["wer"], settings=replace(eval_set.settings, options={}))

    assert (confusions()["pending"], confusions()["substitutions"]) == (2, [])
    run_jobs()
    assert ("noon.", "noon", 1, {"dull": 1, "keen": 1}) in listed(confusions())


def test_each_version_has_its_own_confusions(store, confusions):
    store(talk())

    store(talk(pred_keen=[REFERENCES[0], *KEEN[1:]]))

    assert listed(confusions("systems=keen,keen@1"))[0][3] == {"keen": 2, "keen@1": 3}


def test_a_set_stored_earlier_gets_its_confusions_on_demand(store, confusions, api, signed_in, run_jobs):
    store(talk())
    AlignedRun.objects.all().delete()

    assert "0 of 2 systems done" in signed_in("viewer").get(f"{PAGE}confusions/").text
    assert api("viewer").get(f"{REST}confusions/?format=csv").status_code == 409
    assert "not counted yet" in api("viewer").get(f"{REST}examples/?confusion=the:").text
    assert Job.objects.unfinished().count() == 2
    run_jobs()
    assert (confusions()["pending"], len(confusions()["substitutions"])) == (0, 2)


def test_a_failure_is_told_and_not_queued_again(store, confusions, monkeypatch):
    def fail(alignments):
        raise InputError("Too long.")

    monkeypatch.setattr(aligned_runs, "collect", fail)
    store(talk(pred_dull=None))

    found = confusions()

    assert (found["pending"], found["failed"]) == (0, ["Finding the errors of keen: Too long."])
    assert not Job.objects.unfinished().exists()


def test_a_set_without_an_error_rate_has_no_tab_and_no_jobs(store, signed_in, api):
    store(talk(["chrf"]))

    assert "confusions/" not in signed_in("viewer").get(PAGE).text
    assert "No confusions to list" in signed_in("viewer").get(f"{PAGE}confusions/").text
    assert api("viewer").get(f"{REST}confusions/").status_code == 400
    assert not Job.objects.filter(action=aligned_runs.ACTION).exists()


@pytest.mark.parametrize("door", [PAGE, REST])
def test_hidden_references_cannot_be_probed_by_a_confusion(store, signed_in, door):
    store(talk())
    EvalSet.objects.update(hidden_references=True)
    scores = door if door == PAGE else f"{door}scores/"

    for path in (f"{door}confusions/", f"{door}examples/?confusion=ferry:fairy", f"{scores}?confusion=the:"):
        assert (signed_in("submitter").get(path).status_code, signed_in("manager").get(path).status_code) == (403, 200)
    assert "ferry sails" not in signed_in("submitter").get(f"{door}examples/?align=errors").text

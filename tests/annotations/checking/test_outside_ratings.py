"""A judge against people's scores, where both were brought from elsewhere."""

import csv
import io

import pytest

from evalhub.benchmarks.models import EvalSet, System
from tests.annotations.checking.helpers import PAGE, REST, corrected, judged, judged_set, report, truth
from tests.annotations.sessions.helpers import output


def test_gpt4_against_people_has_the_published_agreement(shared_data, store, api, signed_in):
    store({"NQ301_verdicts.csv": (shared_data / "llm/qa/NQ301_verdicts.csv").read_text()}, reuse=False)
    slug = EvalSet.objects.get().slug
    rest = f"/api/v1/tasks/mt/sets/{slug}/"

    found = api("viewer").get(rest + "judge-check/", {"judge": "gpt-4", "people": "people"}).json()
    pair = api("viewer").get(rest + "agreement/", {"a": "people", "b": "gpt-4"}).json()
    page = signed_in("viewer").get(f"/tasks/mt/{slug}/judge-check/").text

    for figures in (found["agreement"]["judge_with_people"], pair):
        assert (figures["agreement"], figures["kappa"]) == pytest.approx((0.848, 0.696), abs=5e-4)
    assert found["agreement"]["people_with_people"] is None
    assert "84.8% the same answer" in page
    assert "with kappa 0.696" in page
    assert "harsher than people" in page


def test_the_report_names_the_favoured_system_and_shows_its_outputs(store, api, signed_in):
    store(judged_set(people=truth))

    found = report(api("viewer"), people="people")

    gaps = {name: each["gap"]["score"] for name, each in found["bias"]["by_system"].items()}
    assert gaps == pytest.approx({"Quokka": 0, "Narwhal": 25, "Axolotl": 0})
    assert found["summary"][1]["answer"] == "Favours Narwhal"
    assert found["summary"][-1]["detail"].endswith("The judge alone puts Narwhal first.")
    assert corrected(found) == pytest.approx({"Quokka": 54.5, "Narwhal": 44.5, "Axolotl": 34.5})
    worst = found["most_wrong"][0]
    assert (worst["judge"] - worst["people"], worst["text"]) == (25, output(worst["index"], 1))
    assert worst["text"] in signed_in("viewer").get(PAGE, {"judge": "critic"}).text


def test_a_judge_that_never_gives_low_marks_is_on_peoples_scale_and_its_largest_bias_is_named(store, api):
    """People give 1, 3 and 5 in turn. The judge gives the last system 2 throughout, and the others 2, 4 and 5."""
    store(
        judged_set(
            lambda example, system: 2 if system == 2 else (2, 4, 5)[example % 3],
            people=lambda example, system: 1 + 2 * (example % 3),
        )
    )

    found = report(api("viewer"))

    gaps = {name: each["gap"]["score"] for name, each in found["bias"]["by_system"].items()}
    assert gaps == pytest.approx({"Quokka": 2 / 3, "Narwhal": 2 / 3, "Axolotl": -1})
    assert found["summary"][1]["answer"] == "Is harsh on Axolotl"


def test_a_judge_that_likes_long_outputs_is_found_out(store, api):
    """The outputs of examples 0 to 9 have 27 characters, and the others 36. People rated 20 examples."""
    store(
        judged_set(
            lambda example, system: truth(example, system) + 20 * (example >= 10),
            people=lambda example, system: truth(example, system) if example < 20 else None,
        )
    )

    found = report(api("viewer"))

    bands = [(each["longest"], each["bias"]["gap"]["score"]) for each in found["bias"]["by_length"]]
    assert bands == [(27, 0), (36, 20)]
    assert found["summary"][2]["answer"] == "Favours long outputs"


def test_a_part_that_was_chosen_elsewhere_is_corrected_only_on_the_users_word(store, api, signed_in):
    store(judged_set(people=lambda example, system: truth(example, system) if example < 30 else None))
    viewer = api("viewer")

    assert set(corrected(report(viewer)).values()) == {None}
    assert "It is a random sample" in signed_in("viewer").get(PAGE).text
    assert set(corrected(report(viewer, random="true", stated_for="others")).values()) == {None}
    stated = report(viewer, random="true")
    # Both halves of the set have the same scores, so the judge has nothing to add to people's mean.
    assert corrected(stated) == pytest.approx({"Quokka": 54.5, "Narwhal": 44.5, "Axolotl": 34.5})
    assert "as was stated" in stated["cautions"][0]


def test_a_judge_on_another_scale_and_direction_is_put_on_peoples(store, api):
    store(
        judged_set(lambda example, system: 1 - truth(example, system) / 100, people=truth), lower_is_better=["critic"]
    )

    found = report(api("viewer"))

    assert found["bias"]["rescaled"]
    assert found["agreement"]["judge_with_people"]["pearson"] == pytest.approx(1)
    assert found["agreement"]["judge_with_people"]["mean_distance"] == pytest.approx(0, abs=1e-6)
    assert found["systems"]["Quokka"]["judge"] == pytest.approx(0.455)


@pytest.mark.parametrize(("unscored", "uses_judge"), [(3, True), (20, False)])
def test_failures_of_the_judge_do_not_block_the_score(store, api, unscored, uses_judge):
    store(
        judged_set(
            lambda example, system: None if example < unscored else judged(example, system),
            people=lambda example, system: truth(example, system) if example % 2 else None,
        )
    )

    found = report(api("viewer"), random="true")

    own = found["systems"]["Quokka"]
    assert (own["judged"], own["rated"], own["people"]["score"]) == (60 - unscored, 30, 55)
    assert (own["corrected"] != own["people"]) == uses_judge
    assert any("people alone" in caution for caution in found["cautions"]) != uses_judge


def test_tables_are_exported_and_unpublished_systems_stay_out(store, api, signed_in):
    store(judged_set(people=truth))
    System.objects.filter(name="Narwhal").update(published=False)

    table = signed_in("viewer").get(PAGE, {"table": "corrected", "format": "csv"}).text

    rows = [(row["system"], float(row["corrected"])) for row in csv.DictReader(io.StringIO(table))]
    assert rows == [("Quokka", 54.5), ("Axolotl", 34.5)]
    assert "Narwhal" not in api("viewer").get(REST).text
    assert "Narwhal" in api("manager").get(REST, {"table": "by_system", "format": "latex"}).text


@pytest.mark.parametrize(
    "query", [{"judge": "nobody"}, {"people": "session:9"}, {"margin": "nan"}, {"wrong": "-1"}, {"resample": "x"}]
)
def test_a_wrong_parameter_is_refused(store, api, query):
    store(judged_set(people=truth))

    assert api("viewer").get(REST, query).status_code == 400

"""Documents that a stored set is given later, and folders in WMT's layout that only add to stored sets."""

import pytest

from evalhub.benchmarks.models import Job, Score
from evalhub.importing import gold
from scoring.errors import InputError
from tests.fixtures.files import flat_set, lines, uploaded, write_folder
from tests.fixtures.wmt import LAYOUT, block

ADD = "/api/v1/tasks/mt/sets/ferry/add/"
# Twenty documents of five equal examples, which the system gets all right or all wrong.
DOCUMENTS = [f"story {at // 5}" for at in range(100)]
FILES = {
    "ferry/ref_A.txt": lines(["one two three four"] * 100),
    "ferry/pred_x.txt": lines(["one two three four" if at // 5 % 2 else "-" for at in range(100)]),
}


def documents_of(eval_set):
    return list(eval_set.examples.order_by("position").values_list("document", flat=True))


def width(client):
    chrf = client.get("/api/v1/tasks/mt/sets/ferry/scores/").json()["systems"]["x"]["chrf"]
    return chrf["high"] - chrf["low"]


def test_intervals_follow_added_documents_and_nothing_is_scored_again(store, api):
    eval_set, manager = store(FILES), api("manager")
    by_example, stamps, jobs = width(manager), set(Score.objects.values_list("stamp")), Job.objects.count()

    response = manager.post(ADD, {"documents": uploaded("documents.txt", lines(DOCUMENTS))})

    assert response.json()["summary"] == "ferry: it now has 20 documents."
    # A fifth as many independent units make an interval about √5 times as wide.
    assert width(manager) > 1.8 * by_example
    assert (set(Score.objects.values_list("stamp")), Job.objects.count()) == (stamps, jobs)
    assert "it now has 20 documents" in manager.get("/api/v1/tasks/mt/history/").json()["results"][0]["text"]
    assert documents_of(eval_set) == DOCUMENTS


def test_importing_again_adds_documents_without_a_new_revision(store):
    store(flat_set())

    eval_set = store(flat_set(documents=["a", "a", "b", "b"]))

    assert (documents_of(eval_set), eval_set.revision) == (["a", "a", "b", "b"], 1)
    assert documents_of(store(flat_set())) == ["a", "a", "b", "b"]


def test_the_page_takes_wmts_file_with_its_domains(eval_set, signed_in):
    file = uploaded("en-de.docs", "news a\nnews a\nchat b\nchat c\n")

    signed_in("manager").post("/tasks/mt/ferry/add/", {"documents": file})

    assert documents_of(eval_set) == ["a", "a", "b", "c"]
    assert eval_set.tags.get(name="chat").positions.tolist() == [2, 3]


def test_a_wrong_count_is_refused(eval_set, api):
    response = api("manager").post(ADD, {"documents": uploaded("documents.txt", "a\nb\n")})

    assert response.status_code == 400
    assert "has 2 lines, but the set has 4 examples" in response.json()["detail"]
    assert documents_of(eval_set) == [""] * 4


def test_other_documents_replace_the_stored_ones_only_on_request_and_can_be_restored(store, api, people):
    eval_set = store(flat_set(documents=["a", "a", "b", "b"]))

    def send(**more):
        return api("manager").post(ADD, {"documents": uploaded("documents.txt", "a\nb\nb\nb\n"), **more}).status_code

    assert (send(), documents_of(eval_set)) == (400, ["a", "a", "b", "b"])
    assert (send(replace_references=True), documents_of(eval_set)) == (200, ["a", "b", "b", "b"])
    gold.restore_gold(replaced=eval_set.replaced_gold.get(), user=people["manager"])
    assert documents_of(eval_set) == ["a", "a", "b", "b"]


def test_a_folder_of_further_outputs_and_scores_joins_the_stored_sets(store, api):
    store(LAYOUT)

    store({"system-outputs/en-de/late.txt": LAYOUT["references/en-de.refA.txt"]})
    store({"metric-scores/en-de/Mine-src.seg.score": block("Claude-3.5", 1, 2, 3, 4) + block("late", 5, 5, 5, 5)})

    systems = api("viewer").get("/api/v1/tasks/mt/sets/en-de/scores/").json()["systems"]
    assert {name: own["Mine-src"]["score"] for name, own in systems.items()} == {"Claude-3.5": 2.5, "late": 5}
    assert systems["late"]["chrf"]["score"] == 100


def test_further_outputs_need_their_set(store):
    with pytest.raises(InputError, match="en-de: has neither sources nor references"):
        store({"system-outputs/en-de/late.txt": "Ja.\n"})


def test_the_command_takes_documents_alone_and_never_as_a_system(installation, tmp_path):
    folder = write_folder(tmp_path, flat_set() | {"documents.txt": "a\na\nb\nb\n"})
    installation.run("import", folder / "ferry", "--task", "mt")
    onto = ("--task", "mt", "--set", "ferry")

    first = installation.run("import", "--documents", folder / "documents.txt", *onto).stdout
    again = installation.run("import", folder / "documents.txt", *onto).stdout

    assert (first, again) == ("mt/ferry: it now has 2 documents.\n", "mt/ferry: nothing has changed.\n")

"""References, sources and media that join a stored set."""

import pytest
from django.core.files.storage import default_storage

from evalhub.benchmarks.models import Job
from evalhub.importing.services import import_datasets
from scoring.errors import InputError
from scoring.formats.inputs import ReadOptions
from scoring.formats.reading import Handed, read
from tests.fixtures.files import GOOD, REFERENCES, SOURCES, flat_set, lines, tree, uploaded, zipped
from tests.fixtures.media import CLIPS, source_zip

SET = "/api/v1/tasks/mt/sets/ferry"


@pytest.fixture(autouse=True)
def storage_without_a_disk(settings):
    settings.STORAGES = {**settings.STORAGES, "default": {"BACKEND": "django.core.files.storage.InMemoryStorage"}}


@pytest.fixture
def bare(store):
    return store(flat_set(ref_A=None, pred_human=REFERENCES))


def add(client, **files):
    return client.post(f"{SET}/add/", {role: uploaded(*file) for role, file in files.items()})


def bleu(client):
    systems = client.get(f"{SET}/scores/").json()["systems"]
    return {name: (scores.get("bleu") or {}).get("score") for name, scores in systems.items()}


def clip(client, position):
    response = client.get(f"{SET}/examples/{position}/media/0/")
    return b"".join(response.streaming_content) if response.streaming else response.content


def test_importing_again_with_references_starts_the_usual_metrics(bare, store, api, task):
    assert (bare.metrics, Job.objects.filter(action="score").count()) == ([], 0)
    runs = set(bare.runs.all())

    eval_set = store(flat_set())

    assert (eval_set.metrics, set(eval_set.runs.all())) == (["bleu", "chrf"], runs)
    assert bleu(api("viewer"))["human"] == pytest.approx(100)
    assert "added the reference 'A'" in api("manager").get("/api/v1/tasks/mt/history/").text


def test_rest_adds_references_and_a_system_of_that_name_and_text_becomes_the_reference(bare, api, run_jobs):
    response = add(api("manager"), gold=("human.txt", lines(REFERENCES)))
    run_jobs()

    assert "scored with bleu, chrf" in response.json()["summary"]
    scores = bleu(api("viewer"))
    assert scores["human"] is None and scores["good"] > scores["poor"]


def test_the_page_adds_references_whose_script_picks_the_tokeniser(store, signed_in, api, run_jobs):
    chinese = ["渡轮九点出发。", "请带一件厚外套。", "咖啡馆今天不开门。", "我们在码头见面。"]
    store(flat_set(ref_A=None, pred_good=chinese))

    response = signed_in("manager").post("/tasks/mt/ferry/add/", {"gold": uploaded("zh.txt", lines(chinese))})
    run_jobs()

    assert response.status_code == 302
    assert "tok:zh" in api("viewer").get(f"{SET}/scores/").json()["signatures"]["bleu"]


def test_references_of_another_length_or_wording_are_refused(bare, api):
    assert "A.txt: has 3 examples" in add(api("manager"), gold=("A.txt", lines(REFERENCES[:3]))).json()["detail"]
    assert add(api("manager"), gold=("A.txt", lines(REFERENCES))).status_code == 200
    assert "differs from the stored" in add(api("manager"), gold=("A.txt", lines(GOOD))).json()["detail"]


def test_references_with_ids_may_come_in_any_order(store, api):
    store({"ferry.csv": "id,source,output\nq1,eins,one\nq2,zwei,too\n"}, score=False)

    add(api("manager"), gold=("gold.csv", "id,reference\nq2,two\nq1,one\n"))

    assert [each["references"] for each in api("viewer").get(f"{SET}/examples/").json()["results"]] == [
        ["one"],
        ["two"],
    ]


def test_a_metric_that_the_set_cannot_feed_is_neither_offered_nor_taken(bare, store, api, signed_in):
    listed = {each["name"]: each for each in api("viewer").get(f"{SET}/metrics/").json()["results"]}

    assert (listed["bleu"]["needs"], listed["bleu"]["offered"]) == (["references"], False)
    assert listed["bert_score"]["needs"] == ["references", "model"]
    assert 'value="bleu"' not in signed_in("manager").get("/tasks/mt/ferry/settings/").text
    with pytest.raises(InputError, match="has no references, which ter needs"):
        store(flat_set(ref_A=None), metrics=("ter",))


def test_media_that_a_set_only_names_can_come_alone(store, api):
    store(flat_set(src_speech=CLIPS), score=False)
    some = zipped({name: name for name in CLIPS[:3]})

    assert "clips/3.wav" in add(api("manager"), source=("some.zip", some)).json()["detail"]
    assert default_storage.listdir("")[0] == []

    response = add(api("manager"), source=("all.zip", zipped({name: name for name in CLIPS})))

    assert "added 4 media files" in response.json()["summary"]
    assert clip(api("viewer"), 2) == CLIPS[2].encode()


def test_a_set_gets_its_first_sources_and_media_by_importing_again(store, api):
    store(flat_set(src_en=None), score=False)

    store(flat_set() | {"ferry/src_speech.zip": source_zip(CLIPS)}, score=False)

    (found,) = api("viewer").get(f"{SET}/examples/", {"q": SOURCES[1]}).json()["results"]
    assert (found["index"], clip(api("viewer"), 1)) == (1, CLIPS[1].encode())


def test_a_metric_goes_to_the_sets_that_can_feed_it_from_their_files_or_from_what_is_stored(store, task):
    store(flat_set(), metrics=("wer",), score=False)

    files = flat_set(ref_A=None) | flat_set("bus", ref_A=None)
    import_datasets(task=task, datasets=read(Handed(tree(files)), ReadOptions(metrics=("ter",))).sets, user=None)

    assert dict(task.sets.values_list("slug", "metrics")) == {"ferry": ["wer", "ter"], "bus": []}

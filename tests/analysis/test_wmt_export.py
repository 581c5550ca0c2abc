"""A task exported in the layout of WMT, and imported again."""

import json
import zipfile
from io import BytesIO

import pytest
from sacrebleu import corpus_ter, sentence_chrf

from evalhub.benchmarks import submissions, tasks
from evalhub.benchmarks.loading import load_examples, load_outputs, load_tags
from evalhub.importing.services import import_runs
from scoring.data import Output, OutsideScore, SystemOutputs
from scoring.errors import InputError
from scoring.evaluation.datasets import score_dataset
from scoring.formats.inputs import ReadOptions
from tests.fixtures.files import GOOD, REFERENCES, flat_set, lines, tree, uploaded
from tests.fixtures.reading import read_tree
from tests.fixtures.samples import SAMPLES
from tests.fixtures.wmt import LAYOUT, block, sets_of

EXPORT = "/api/v1/tasks/mt/export/"
ROWS = [
    {"source": "One.", "ref_B-1": "Eins\nzwei.", "ref_A": "Eins.", "document": "a b", "tag": "x"},
    {"source": "Two\r\nlines.", "ref_B-1": "Zwei Zeilen.", "ref_A": "Zwei.", "document": "c", "tag": "my topic"},
    {"source": "Three.", "ref_B-1": "Drei.", "ref_A": "Drei!", "document": "a b", "tag": "my topic"},
    {"source": "Four.", "ref_B-1": "Vier.", "ref_A": "Vier!", "document": "", "tag": ""},
]


def unzipped(response):
    with zipfile.ZipFile(BytesIO(b"".join(response.streaming_content))) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def rows_of(text):
    return [line.split() for line in text.splitlines()]


def contents(task, client):
    return {
        each.slug: (
            (each.name, each.source_names, each.reference_names, each.metrics, each.settings),
            load_examples(each),
            load_tags(each).names_at(range(each.size)),
            {run.system.name: (run.reference, load_outputs(run)) for run in each.runs.live()},
            client.get(f"/api/v1/tasks/{task.slug}/sets/{each.slug}/scores/").json()["systems"],
        )
        for each in task.sets.live()
    }


@pytest.fixture
def awkward(store, run_jobs):
    """Nearly all that the layout cannot say."""
    eval_set = store({"my dev.jsonl": "".join(json.dumps(row | {"pred_plain": "Eins."}) + "\n" for row in ROWS)})
    cost = OutsideScore("cost / token", [1, 2, 3, 0], higher_is_better=False)
    rated = OutsideScore("rated v1.0", [None, 5, None, 7], by_people=True)
    outputs = [Output("Eins\nzwei."), Output(" Zwei "), Output(""), Output("Vier.")]
    systems = [
        SystemOutputs("../our model", outputs, scores=[cost, rated, OutsideScore("gappy", [1, None, 2, 3])]),
        SystemOutputs("A", outputs[::-1], scores=[OutsideScore("whole", whole=0.25)]),
        SystemOutputs("half", [*outputs[:2], None, None], scores=[OutsideScore("gappy", [4, 5, None, None])]),
    ]
    import_runs(eval_set=eval_set, systems=systems, user=None)
    run_jobs()
    return eval_set


def test_the_files_of_wmt_come_out_as_they_went_in(store, api):
    scores = {"human-scores/en-de.esa.seg.score": block("Claude-3.5", None, 80.0, 0.0, 70.5)}
    given = LAYOUT | scores | {"documents/en-de.docs": "canary\tcanary\nnews\ta\nnews\ta\nsocial\tb\n"}
    store(given)

    files = unzipped(api("viewer").get(EXPORT))

    assert {path: files[f"mt/{path}"] for path in given} == given


def test_metrics_are_written_so_that_higher_is_better(store, signed_in):
    store(flat_set(pred_poor=None), metrics=("chrf", "ter"), lang="de", source_lang="en")

    files = unzipped(signed_in("viewer").get("/tasks/mt/-/export/"))

    chrf = [float(value) for _, value in rows_of(files["mt/metric-scores/en-de/chrf-A.seg.score"])]
    assert chrf == pytest.approx([sentence_chrf(*pair).score for pair in zip(GOOD, zip(REFERENCES), strict=True)])
    ((system, ter),) = rows_of(files["mt/metric-scores/en-de/ter-A.sys.score"])
    assert (system, float(ter)) == ("good", pytest.approx(-corpus_ter(GOOD, [REFERENCES]).score))


def test_importing_an_export_gives_the_same_sets_and_scores(task, awkward, store, api):
    store(LAYOUT | {"human-scores/en-de.esa.seg.score": block("refA", None, 80, 0, 70)})
    store(flat_set(), tokenize="char", lang="de", source_lang="en")
    store({"metric-scores/cs-uk/M-src.seg.score": block("a", 1, 2) + block("b", 3, 4)})
    files, copy = unzipped(api("admin").get(EXPORT)), tasks.create_task(name="copy", kind="generation", creator=None)

    store(files, into=copy)

    assert contents(copy, api("admin")) == contents(task, api("admin"))
    assert len(contents(copy, api("admin"))) == 4
    assert [each.warnings for each in sets_of(files)] == [[]] * 4


def test_an_awkward_set_keeps_to_the_conventions_and_says_what_it_changed(awkward, api):
    files = unzipped(api("viewer").get(EXPORT))

    outputs = {path.rpartition("/")[2]: text for path, text in files.items() if "/system-outputs/und-und/" in path}
    assert sorted(outputs) == ["A_2.txt", "_our_model.txt", "plain.txt"]
    assert outputs["_our_model.txt"] == "Eins zwei.\nZwei\n\nVier.\n"
    assert "mt/references/und-und.B_1.txt" in files
    documents = rows_of(files["mt/documents/und-und.docs"])
    assert documents == [["x", "a_b"], ["my_topic", "c"], ["my_topic", "a_b_2"], ["none", "line-4"]]
    assert files["mt/metric-scores/und-und/cost___token-all.seg.score"] == block("_our_model", -1.0, -2.0, -3.0, 0.0)
    assert not any("None" in text for path, text in files.items() if "metric-scores" in path)
    assert "lack some outputs: half." in files["mt/README.txt"]


def test_a_line_that_was_edited_after_the_export_is_read_as_it_is(awkward, api):
    files = unzipped(api("viewer").get(EXPORT))
    files["mt/sources/und-und.txt"] = "One.\nEdited.\nThree.\nFour.\n"

    assert sets_of(files)[0].examples[1].sources == ("Edited.",)


def test_damaged_notes_are_refused():
    with pytest.raises(InputError, match=r"evalhub.json: is not as EvalHub wrote it \(examples "):
        sets_of(LAYOUT | {"metadata/en-de.evalhub.json": '{"name": "x", "examples": "many"}'})


def test_a_set_with_hidden_references_is_exported_only_for_managers(eval_set, store, api):
    store(LAYOUT)
    submissions.set_hidden(eval_set=eval_set, hidden=True, user=None)

    seen, whole = (json.dumps(unzipped(api(name).get(EXPORT))) for name in ("viewer", "manager"))

    assert "ferry: Left out, as its references are hidden." in seen
    assert REFERENCES[3] in whole
    assert REFERENCES[3] not in seen


def test_what_a_submitter_has_not_published_is_left_out(eval_set, api):
    submissions.set_hidden(eval_set=eval_set, hidden=True, user=None)
    api("submitter").post("/api/v1/tasks/mt/sets/ferry/runs/", {"file": uploaded("secret.txt", lines(GOOD))})
    submissions.set_hidden(eval_set=eval_set, hidden=False, user=None)

    seen, own = (json.dumps(unzipped(api(name).get(EXPORT))) for name in ("viewer", "submitter"))

    assert ("secret" in seen, "secret" in own) == (False, True)


def test_a_sessions_penalties_are_negated_and_importing_them_again_makes_no_second_score(task, store, api, run_jobs):
    api("manager").post("/api/v1/tasks/mt/sets/", {"file": uploaded("rated.tsv", SAMPLES["mqm"].text)})
    run_jobs()
    files, before = unzipped(api("manager").get(EXPORT)), contents(task, api("manager"))

    store(files)

    assert files["mt/human-scores/und-und.mqm.seg.score"] == block("ours", -1.0, 0.0, -5.0)
    assert contents(task, api("manager")) == before


def test_alternatives_come_back_unless_their_line_was_edited(store, api):
    eval_set = store(
        {"ref.trn": "{ the / a } cat (s_1)\n{ one / a } dog (s_2)", "pred_x.trn": "a cat (s_1)\na dog (s_2)"}
    )
    files = unzipped(api("viewer").get(EXPORT))

    (dataset,) = read_tree(
        tree({name: text.replace("one dog", "my dog") for name, text in files.items()}), ReadOptions()
    )

    assert score_dataset(dataset).scores["x"]["wer"] == 25
    shown = api("viewer").get(f"/api/v1/tasks/mt/sets/{eval_set.slug}/examples/").json()["results"]
    assert shown[1]["alternatives"] == ["{ one / a } dog"]
    assert [each.facts.get("alternatives") for each in dataset.examples] == [["{ the / a } cat"], None]

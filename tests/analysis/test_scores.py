import csv
import json
from io import StringIO

import pytest
from sacrebleu import BLEU, CHRF, TER

from evalhub.importing.services import import_datasets
from scoring.formats.files import Tree
from scoring.formats.inputs import ReadOptions
from tests.fixtures.campaigns import doubled_set
from tests.fixtures.files import GOOD, POOR, REFERENCES, flat_set
from tests.fixtures.reading import read_tree

SET = "/api/v1/tasks/mt/sets/ferry/"


@pytest.fixture
def get(api):
    client = api("viewer")
    return lambda route, **params: client.get(SET + route, params)


def oracle(metric, outputs, positions=range(4)):
    return metric.corpus_score([outputs[at] for at in positions], [[REFERENCES[at] for at in positions]]).score


@pytest.mark.parametrize(
    ("params", "positions"),
    [({}, range(4)), ({"tag": "travel"}, [0, 3]), ({"q": "MANTEL"}, [1]), ({"tag": "travel", "q": "board"}, [3])],
)
def test_a_slice_is_scored_as_a_corpus_of_its_own(eval_set, get, params, positions):
    answer = get("scores/", **params).json()
    assert (answer["pending"], answer["examples"]) == (0, len(positions))
    for system, outputs in {"good": GOOD, "poor": POOR}.items():
        for name, metric in {"bleu": BLEU(), "chrf": CHRF()}.items():
            found = answer["systems"][system][name]
            assert found["score"] == pytest.approx(oracle(metric, outputs, positions))
            assert (found["low"], found["high"]) == (None, None)
    assert "they need at least 8 examples" in answer["resample_note"]


def test_an_empty_slice_has_no_scores(eval_set, get, signed_in):
    answer = get("scores/", q="zebra").json()
    assert (answer["examples"], answer["systems"]) == (0, {"good": {}, "poor": {}})
    for page in ("", "examples/", "compare/"):
        assert "No example matches" in signed_in("viewer").get(f"/tasks/mt/ferry/{page}?q=zebra").text


def test_scores_per_tag(eval_set, get):
    travel = get("tags/", metric="chrf").json()["tags"]["travel"]
    assert (travel["examples"], travel["systems"]["poor"]["score"]) == (2, pytest.approx(oracle(CHRF(), POOR, [0, 3])))


def test_scores_that_differ_from_a_baseline_are_marked_everywhere(store, get, signed_in):
    """`right` wins all eight examples against `base`, and `twin` equals it."""
    texts = [f"the {number} ferries leave at nine" for number in range(8)]
    cut = [text[:-5] for text in texts]
    outputs = {"pred_good": None, "pred_poor": None, "pred_right": texts, "pred_base": cut, "pred_twin": cut}
    store(
        flat_set(src_en=texts, ref_A=texts, tag_topic=["sea"] * 8, tag_place=[""] * 7 + ["odd"], **outputs),
        metrics=("chrf",),
    )

    systems = get("scores/", against="base").json()["systems"]
    assert {name: own["chrf"].get("p_value") for name, own in systems.items()} == {
        "right": 2 / 2**8,
        "base": None,
        "twin": 1,
    }
    assert get("scores/", against="base", format="latex").text.count(r"$^\dagger$") == 1
    assert [row["chrf_p"] for row in csv.DictReader(StringIO(get("scores/", against="base", format="csv").text))] == [
        "0.0078125",
        "",
        "1.0",
    ]
    assert "†</abbr>" in signed_in("viewer").get("/tasks/mt/ferry/?against=base").text
    assert "†" not in signed_in("viewer").get("/tasks/mt/ferry/?against=base&systems=right,twin").text
    assert get("scores/", against="bass").status_code == 400

    header, sea, odd = (
        line for line in get("tags/", against="base", format="latex").text.splitlines() if " & " in line
    )
    assert header == r"Tag & Examples & right & base & twin \\"
    assert (sea.count("dagger"), sea.count("approx")) == (1, 0)
    assert (odd.count("dagger"), odd.count("approx"), "[" in odd) == (0, 0, False)


def test_lower_is_best_for_ter(store, get):
    store(flat_set(), metrics=("ter",))
    good, poor = (f"{oracle(TER(), outputs):.2f}" for outputs in (GOOD, POOR))
    rows = [line for line in get("scores/", format="latex").text.splitlines() if line.startswith(("good", "poor"))]
    assert rows[0].startswith(rf"good & \textbf{{{good}}}")
    assert rows[1].startswith(rf"poor & \underline{{\textit{{{poor}}}}}")


def test_csv_has_full_precision_and_intervals(eval_set, get):
    good, _ = csv.DictReader(StringIO(get("scores/", format="csv").text))
    assert list(good)[:7] == ["system", "bleu", "bleu_low", "bleu_high", "chrf", "chrf_low", "chrf_high"]
    assert list(good)[7:] == ["best_rank", "worst_rank", "cluster", "tied_with", "version"]
    assert float(good["chrf"]) == pytest.approx(oracle(CHRF(), GOOD), abs=1e-10)


def test_names_stay_text_in_every_export_and_page(store, get, signed_in):
    store(
        flat_set(
            **{"pred_=1+1": GOOD, "pred_[a]_50%&$x_$": GOOD, "pred_<img src=x>": GOOD}, tag_topic=["\\input{x}"] * 4
        )
    )
    assert "\n'=1+1," in get("scores/", format="csv").text
    assert r"{[}a{]}\_50\%\&\$x\_\$ &" in get("scores/", format="latex").text
    assert r"\textbackslash{}input\{x\} &" in get("tags/", format="latex").text
    assert get("scores/", format="png").content.startswith(b"\x89PNG")
    for page in ("", "examples/", "compare/", "?tag=<img src=x>"):
        assert "<img src=x>" not in signed_in("viewer").get(f"/tasks/mt/ferry/{page}").text


def test_an_earlier_version_can_be_named(eval_set, store, get):
    store(flat_set(pred_poor=REFERENCES))
    assert get("compare/", a="poor", b="poor@1", metric="chrf").json()["delta"] == pytest.approx(
        100 - oracle(CHRF(), POOR)
    )


def test_compare_gives_a_minus_b_with_wins_and_losses(eval_set, get):
    answer = get("compare/", a="poor", b="good", metric="chrf").json()
    assert answer["delta"] == pytest.approx(oracle(CHRF(), POOR) - oracle(CHRF(), GOOD))
    assert (answer["wins"], answer["ties"], answer["losses"]) == (1, 0, 3)


def test_identical_outputs_are_tied_with_p_of_one(store, get):
    store(doubled_set(pred_twin=GOOD))
    answer = get("compare/", a="good", b="twin").json()
    assert [answer[key] for key in ("delta", "low", "high", "p_value", "ties")] == [0, 0, 0, 1, 8]
    assert "twin" in get("scores/").json()["ranks"]["good"]["tied_with"]


def test_a_system_can_be_compared_with_itself(store, get, signed_in):
    store(doubled_set())
    assert get("compare/", a="good", b="good").json()["p_value"] == 1
    assert "statistically tied" in signed_in("viewer").get("/tasks/mt/ferry/compare/?a=good&b=good").text


def test_compare_waits_for_the_workers(store, get):
    store(flat_set(), score=False)
    assert get("compare/", a="good", b="poor").status_code == 409


def test_a_page_is_redrawn_only_when_a_score_has_arrived(store, signed_in, run_jobs):
    store(flat_set(), score=False)
    viewer = signed_in("viewer")
    seen = {"X-Progress": viewer.get("/tasks/mt/ferry/").context["progress"]}
    assert viewer.get("/tasks/mt/ferry/", headers=seen).status_code == 204
    run_jobs()
    assert f"{oracle(BLEU(), GOOD):.2f}" in viewer.get("/tasks/mt/ferry/", headers=seen).text


def test_chinese_under_a_spacing_tokeniser_gets_a_warning(store, get):
    files = {"ferry/ref_A.txt": "渡轮今天早上晚点了\n", "ferry/pred_a.txt": "渡轮今天晚点了\n"}
    store(files, tokenize="13a")
    assert "split at spaces" in get("scores/").json()["warnings"][0]
    store(files, tokenize="zh")
    answer = get("scores/").json()
    assert (answer["warnings"], "tok:zh" in answer["signatures"]["bleu"]) == ([], True)


@pytest.mark.parametrize(
    ("route", "params", "named"),
    [
        ("scores/", {"tag": "nope"}, "advice, travel"),
        ("scores/", {"systems": "nope"}, "good, poor"),
        ("scores/", {"format": "xls"}, "csv, latex"),
        ("scores/", {"q": "a" * 2001}, "up to 2,000"),
        ("compare/", {"a": "good"}, "`b`"),
        ("compare/", {"a": "good", "b": "poor", "metric": "ter"}, "bleu, chrf"),
        ("examples/", {"sort": "length"}, "source_length"),
        ("examples/", {"sort": "random", "seed": "-1"}, "whole number"),
        ("examples/", {"index": "4"}, "0 to 3"),
    ],
)
def test_a_bad_parameter_gets_a_400_that_says_what_would_do(eval_set, get, route, params, named):
    response = get(route, **params)
    assert response.status_code == 400
    assert named in response.json()["detail"]


def test_wmt24_by_domain_equals_sacrebleu(shared_data, task, run_jobs, api):
    folder = Tree.from_path(shared_data / "text/flat/wmt24_en-de")
    with_one_reference = Tree(
        folder.name, {path: file for path, file in folder.files.items() if path.name != "ref_B.txt"}
    )
    import_datasets(task=task, datasets=read_tree(with_one_reference, ReadOptions()), user=None)
    run_jobs()
    expected = json.loads((shared_data / "text/expected.json").read_text())["sets"]["flat/wmt24_en-de"]["systems"]
    for metric in ("bleu", "chrf"):
        tags = api("viewer").get("/api/v1/tasks/mt/sets/wmt24_en-de/tags/", {"metric": metric}).json()["tags"]
        found = {tag: row["systems"]["GPT-4"]["score"] for tag, row in tags.items()}
        assert found == pytest.approx(expected["GPT-4"]["refs:A"][metric]["by_domain"], abs=1e-6)

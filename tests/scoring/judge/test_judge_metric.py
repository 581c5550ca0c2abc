"""The metric against a stand-in, through Python's doors."""

import math
import stat
import unicodedata
from concurrent.futures import ThreadPoolExecutor

import pytest

import scoring
from scoring import InputError, registry
from scoring.data import Dataset, Example, Output, Settings, SystemOutputs, reference_as_system
from scoring.evaluation.datasets import score_dataset
from scoring.judge.asking import Asker, permitting
from scoring.judge.disk_cache import FILE_NAME, DiskCache
from scoring.judge.endpoint import configured_endpoint
from scoring.metric import Gold
from tests.fixtures.files import write_folder
from tests.fixtures.judge import KEY
from tests.fixtures.judged_sets import numbered_set

pytestmark = pytest.mark.usefixtures("judge_of_numbers")
GOLD = Gold([Example(("Say a number.",), ("7",))])


def report_of(systems, examples=None, **options):
    examples = examples or [Example(("Say a number.",))] * len(systems[0].outputs)
    dataset = Dataset("set", "generation", examples, systems, ("src",), ("A",), metrics=("judge",), **options)
    with permitting(Asker(configured_endpoint())):
        return score_dataset(dataset)


def system(name, *texts):
    return SystemOutputs(name, [None if text is None else Output(text) for text in texts])


def test_the_score_is_the_mean_of_the_examples_that_the_judge_scored(judge):
    with pytest.warns(UserWarning, match=r"left 1 output .* out of the range"):
        result = scoring.score("judge", ["90", "0", "101", "30"], sources=["a", "b", "c", ["d", None]])

    assert result.corpus == (90 + 0 + 30) / 3
    assert result.sentences == pytest.approx([90, 0, math.nan, 30], nan_ok=True)
    assert result.reasons[:2] == ["It says 90.", "It says 0."] and "out of the range" in result.reasons[2]
    assert result.signature.startswith("nrefs:0|model:stand-in|rubric:general|prompt:1|")
    assert KEY not in result.signature and str(judge.server_port) not in result.signature


def test_a_second_call_pays_only_for_another_rubric_or_model(judge, monkeypatch, tmp_path):
    (tmp_path / "tone.txt").write_text("Be strict.")

    def signature(**options):
        return scoring.score("judge", ["80"], ["7"], **options).signature

    assert signature(rubric="Be strict.") == signature(rubric=tmp_path / "tone.txt")
    assert len(judge.requests) == 1
    others = {signature(rubric="Be strict."), signature(rubric="Be kind."), signature(rubric="Summary")}
    monkeypatch.setenv("EVALHUB_JUDGE_MODEL", "larger")
    assert len(others | {signature(rubric="summary")}) == len(judge.requests) == 4


def test_a_whole_folder_is_scored_with_a_reason_for_each_example(tmp_path):
    folder = write_folder(tmp_path, numbered_set(ours=["80", "60"])) / "set"
    examples = scoring.evaluate(folder, "judge", rubric="answer", budget_requests=2).examples()
    assert examples[["judge", "judge_reason"]].values.tolist() == [[80, "It says 80."], [60, "It says 60."]]


def test_a_metric_says_which_texts_it_lacks():
    with pytest.raises(InputError, match="bleu needs references"):
        scoring.score("bleu", ["a"], sources=["b"])
    with pytest.raises(InputError, match="2 predictions but sources for 1"):
        scoring.score("judge", ["a", "b"], sources=["c"])


def test_nothing_is_sent_unless_somebody_asked(judge):
    with pytest.raises(InputError, match="only when somebody asks"):
        registry.create_metric("judge").evaluate(GOLD, [Output("1")])
    assert not judge.requests


def test_the_model_stays_with_a_settled_metric_and_is_never_chosen_by_it(judge, monkeypatch):
    settled = registry.create_metric("judge").for_set(GOLD)
    monkeypatch.setenv("EVALHUB_JUDGE_MODEL", "cheap")

    assert "|model:stand-in|" in settled.signature(GOLD)
    with pytest.raises(InputError, match="the judge that is set up is 'cheap'"):
        scoring.score("judge", ["1"], ["7"], model="dear")
    assert not judge.requests


def test_an_empty_output_is_judged_a_missing_one_is_not_and_equal_ones_are_asked_once(judge):
    report = report_of([system("a", "", "80", None), system("b", "80", "80", "")])

    assert len(judge.requests) == 2
    assert report.scores == {"a": {"judge": 40}, "b": {"judge": pytest.approx(160 / 3)}}
    assert (report.partial, report.unscored) == ({"a": 2}, {})


def test_a_run_is_partial_once_more_than_one_in_twenty_are_unscored_even_if_all_are():
    report = report_of([system("one", "x", *["50"] * 19), system("two", "x", "x", *["90"] * 18)])
    assert (report.ranking, report.partial) == (["one", "two"], {"two": 18})
    assert report.unscored == {
        "judge": {name: {"The judge's score is not a number.": count} for name, count in (("one", 1), ("two", 2))}
    }
    assert report_of([system("a", "x", "50"), system("b", "x", "60")]).partial == {"a": 1, "b": 1}


def test_a_reference_is_judged_only_where_the_judge_is_not_shown_it(judge):
    examples = list(GOLD.examples)
    systems = [system("ours", "80"), reference_as_system("A", ["A"], examples)]

    report = report_of(systems, examples)
    assert (report.scores["A"], report.partial, len(judge.requests)) == ({"judge": None}, {}, 1)
    assert report_of(systems, examples, settings=Settings(options={"judge": {"references": False}})).scores["A"] == {
        "judge": 7
    }


def test_a_span_is_in_the_output_as_it_came(judge):
    judge.answer = lambda request: {"score": 5, "errors": [{"text": "Hund", "class": "Other", "severity": "minor"}]}
    output = unicodedata.normalize("NFD", "Schöner Hund")

    (error,) = scoring.score("judge", [output], ["Schöne Katze"]).statistics.remarks[0].errors

    assert output[error.start : error.end] == "Hund"


def test_the_cache_is_private_and_takes_writers_side_by_side(tmp_path):
    path = tmp_path / "new" / FILE_NAME
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda number: DiskCache(path).set_many({f"key {number}": str(number)}), range(8)))

    assert DiskCache(path).get_many([f"key {number}" for number in range(1200, 5, -1)]) == {"key 6": "6", "key 7": "7"}
    assert stat.S_IMODE(path.stat().st_mode) == 0o600


def test_a_damaged_cache_is_named_before_anything_is_paid(judge, tmp_path):
    write_folder(tmp_path, {f"home/{FILE_NAME}": "no database " * 50})
    with pytest.raises(InputError, match=f"{FILE_NAME}: cannot keep"):
        scoring.score("judge", ["1"], ["7"])
    assert not judge.requests


def test_a_flag_in_place_of_the_references_is_explained_and_sends_nothing(judge):
    with pytest.raises(InputError, match="Leave it out to score without them"):
        scoring.score("judge", ["80"], references=False)
    assert judge.requests == []

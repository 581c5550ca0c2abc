"""Against the stand-in, a line scores the share of its words that the reference, or else the source, has."""

import hashlib
import json
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

from evalhub.cli import main
from scoring import InputError, registry
from scoring.comet.spans import error_spans
from scoring.data import Example, Output
from scoring.errors import Unavailable
from scoring.evaluation.evaluate import evaluate_set
from scoring.metric import Gold

EXAMPLES = [Example(("eins zwei",), ("one two",)), Example(("drei vier",), ("three four",))]
BARE = [Example(example.sources) for example in EXAMPLES]


def evaluate(examples=EXAMPLES, systems=None, *, rated_references=(), **options):
    systems = systems or {"ours": ["one two", "three vier"]}
    outputs = {name: [None if text is None else Output(text) for text in own] for name, own in systems.items()}
    metric = registry.create_metric("comet", **options)
    return evaluate_set(Gold(examples), [metric], outputs, references=rated_references)[0]


def sentences(result, system="ours"):
    return [None if np.isnan(each) else each for each in result.measure.sentence_scores(result.systems[system])]


def test_all_systems_are_scored_in_one_call_on_the_models_own_scale(comet):
    systems = {"--model=ü/../x": ["one two", "three x"], "": ["one x x x", ""], "copy": ["one two", "three x"]}

    result = evaluate(systems=systems)

    assert [result.measure.score(result.systems[name]) for name in systems] == [0.75, 0.125, 0.75]
    assert result.signature.startswith("nrefs:1|model:Unbabel/wmt22-comet-da|as:comet-score|")
    (call,) = comet.calls
    assert [Path(path).name for path in call["arguments"]["t"]] == ["system-1.txt", "system-2.txt"]
    assert not Path(call["arguments"]["s"]).parent.exists()


def test_no_line_break_or_odd_character_shifts_the_lines(comet, monkeypatch):
    monkeypatch.setenv("LC_ALL", "C")
    odd = "\ufeffa\nb\r\nc\rd\u2028e\x85f\x0cg\x1ch\0 \ud800 猫\n"

    result = evaluate([Example((odd,), (odd,)), EXAMPLES[1]], {"ours": ["b\r猫\n\nx\u2029y", "three\nfour"]})

    assert sentences(result) == [0.5, 1]
    assert comet.calls[0]["sources"] == ["\ufeffa b  c d e f g h\0 ? 猫", "drei vier"]


def test_a_missing_output_and_one_without_a_number_are_unscored_but_an_empty_one_is_scored(comet):
    result = evaluate(EXAMPLES * 2, {"ours": [None, "", "NAN", "four"]})

    assert sentences(result) == [None, 0, None, 1]
    assert list(result.systems["ours"].remarks) == [2]
    assert len(comet.calls[0]["sources"]) == 3


def test_the_best_reference_and_the_first_source_count(comet):
    examples = [Example(("s", "other"), ("a x", "", "a b")), Example(("t", "other"), ("c", "", ""))]

    result = evaluate(examples, {"ours": ["a b", "c d"]})

    assert sentences(result) == [1, 0.5]
    assert comet.calls[0]["sources"] == ["s", "s", "t"]
    assert result.signature.startswith("nrefs:var|refs:best|")
    assert result.warnings == ["COMET reads only the first of the set's sources."]


@pytest.mark.parametrize(
    ("examples", "options"),
    [(BARE, {}), (EXAMPLES, {"references": False}), (EXAMPLES, {"model": "Unbabel/wmt22-cometkiwi-da"})],
)
def test_a_reference_free_model_is_given_no_references_and_scores_a_reference_too(comet, examples, options):
    result = evaluate(examples, rated_references=["ours"], **options)

    assert sentences(result) == [0, 0.5]
    assert result.signature.startswith("nrefs:0|model:Unbabel/wmt22-cometkiwi-da|")


def test_a_reference_is_not_scored_against_itself(comet):
    assert sentences(evaluate(rated_references=["ours"])) == [None, None]
    assert not comet.calls


def test_errors_are_placed_in_the_output_as_it_came(comet):
    text = "\n 😀 one\r\nBAD two WORSE"

    result = evaluate(systems={"ours": [text, "fine"]}, model="Unbabel/XCOMET-XL")

    ((position, remark),) = result.systems["ours"].remarks.items()
    assert (position, result.measure.label) == (0, "XCOMET-XL")
    assert [(each.start, each.end, each.severity) for each in remark.errors] == [(9, 12, "major"), (17, 22, "major")]


@pytest.mark.parametrize(
    ("error", "marked"),
    [
        ({"text": "fine", "start": 1, "end": 5}, [(2, 5)]),
        ({"text": "꧁ ", "start": 6, "end": 9}, [(6, 9)]),
        ({"text": "<unk>", "start": 6, "end": 7}, [(6, 7)]),
        ({"text": "day</s>", "start": 8, "end": 0}, [(8, 11)]),
        ({"text": "day", "start": 0, "end": 3}, [(8, 11)]),
        ({"text": "<s>", "start": 0, "end": 0}, []),
        ({"text": "night", "start": 8, "end": 99}, []),
    ],
)
def test_an_errors_offsets_must_agree_with_its_text(error, marked):
    assert [(span.start, span.end) for span in error_spans([error], "a ﬁne ꧁ day")] == marked


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("crash", "exit status 1. RuntimeError: CUDA out of memory."),
        ("kill", "was killed"),
        ("short", "gave 1 scores for 2 lines"),
        ("silent", "without writing its scores"),
        ("no model", "could not download the model Unbabel/wmt22-comet-da"),
    ],
)
def test_a_failure_of_the_program_gives_its_cause_and_no_score(comet, fault, message):
    comet.behave(fault)
    with pytest.raises(InputError, match=message):
        evaluate()


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"examples": BARE, "model": "Unbabel/wmt22-comet-da"}, "needs references.*cometkiwi"),
        ({"examples": [Example((), ("a",))] * 2}, "text of its source"),
        ({"systems": {"ours": ["NAN", "NAN"]}}, "no output a number"),
        ({"model": "--help"}, "must be a name on the hub"),
        ({"model": "/models/mine"}, r"ends in \.ckpt"),
        ({"model": 3}, "must be text"),
    ],
)
def test_what_cannot_be_scored_is_refused(comet, given, message):
    with pytest.raises(InputError, match=message):
        evaluate(**given)


def test_a_checkpoint_is_signed_by_its_folder_and_its_content(comet, tmp_path, monkeypatch):
    checkpoint = tmp_path / "mine" / "checkpoints" / "model.ckpt"
    checkpoint.parent.mkdir(parents=True)
    checkpoint.write_bytes(b"weights")
    monkeypatch.chdir(tmp_path)

    result = evaluate(model="mine/checkpoints/model.ckpt")

    assert f"|model:mine-{hashlib.sha256(b'weights').hexdigest()[:12]}|" in result.signature
    assert comet.calls[0]["arguments"]["model"] == str(checkpoint)


def test_the_program_gets_the_hubs_token_but_none_of_our_secrets_or_libraries(comet, monkeypatch):
    ours = ["EVALHUB_JUDGE_KEY", "EVALHUB_JUDGE_URL", "DATABASE_URL", "PGPASSWORD", "OTHER_API_KEY", "PYTHONPATH"]
    for name in [*ours, "HF_TOKEN", "TOKENIZERS_PARALLELISM"]:
        monkeypatch.setenv(name, "marked")

    evaluate()

    passed = {name for name, value in comet.calls[0]["variables"].items() if value == "marked"}
    assert passed == {"HF_TOKEN", "TOKENIZERS_PARALLELISM"}


@pytest.mark.parametrize(("has_gpu", "visible", "gpus"), [(False, "0", "0"), (True, "2,3", "1"), (True, "", "0")])
def test_one_gpu_is_used_where_one_is_visible(comet, monkeypatch, has_gpu, visible, gpus):
    if has_gpu:
        (comet.folder / "nvidia-smi").touch(mode=0o755)
    monkeypatch.setenv("PATH", str(comet.folder))
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", visible)

    evaluate()

    assert comet.calls[0]["arguments"]["gpus"] == gpus


def test_a_variable_that_names_no_program_is_pointed_out(monkeypatch):
    monkeypatch.setenv("EVALHUB_COMET", "/nowhere/comet-score")
    with pytest.raises(Unavailable, match="EVALHUB_COMET names /nowhere/comet-score"):
        evaluate()


@pytest.fixture
def score(tmp_path):
    files = {"src_de.txt": "eins\nzwei\n", "ref_A.txt": "one\ntwo\n", "pred_ours.txt": "one\nfour\n"}
    (tmp_path / "set").mkdir()
    for name, text in files.items():
        (tmp_path / "set" / name).write_text(text)
    return lambda *arguments: CliRunner().invoke(main, ["score", str(tmp_path / "set"), "--json", *arguments])


def test_without_the_program_the_command_says_what_to_install_and_the_others_go_on(no_comet, score):
    beside, alone = score("--metrics", "comet,exact_match"), score("--metrics", "comet")

    assert json.loads(beside.stdout)[0]["systems"] == {"ours": {"exact_match": 50}}
    assert (beside.exit_code, alone.exit_code) == (0, 2)
    assert all("evalhub install-comet" in each.stderr for each in (beside, alone))


def test_an_outside_score_called_comet_keeps_its_name_beside_ours(comet, score, tmp_path):
    rows = [{"src": "eins", "mt": "one", "COMET": 0.5}, {"src": "zwei", "mt": "four", "COMET": 0.25}]
    (tmp_path / "theirs.json").write_text(json.dumps({"pred_ours.txt": rows}))

    def scores(metrics):
        return json.loads(score("--scores", str(tmp_path / "theirs.json"), "--metrics", metrics).stdout)[0]["systems"]

    assert (scores("COMET"), comet.calls) == ({"ours": {"COMET": 0.375}}, [])
    assert scores("comet") == {"ours": {"comet": 0.5, "COMET": 0.375}}

"""`evalhub check` on files. tests/client/test_with_server.py has it against a server."""

import json

import pytest
from click.testing import CliRunner

from evalhub.cli import main
from tests.fixtures.files import lines, write_folder

SIZE = 40
ANSWERS = [f"answer {number}" for number in range(SIZE)]


def wrong_on(count, answers=ANSWERS):
    return ["no idea \x1b[2J" if at < count else answer for at, answer in enumerate(answers)]


def quiz(name="quiz", size=SIZE, **wrong):
    files = {"src_q.txt": [f"question {number}?" for number in range(size)], "ref_a.txt": ANSWERS[:size]}
    files |= {f"pred_{system}.txt": wrong_on(count, ANSWERS[:size]) for system, count in {"old": 0, **wrong}.items()}
    return {f"{name}/{path}": lines(texts) for path, texts in files.items()}


@pytest.fixture
def check(tmp_path):
    def run(files, *options, new="new", old="old", metric="exact_match"):
        arguments = ["check", str(write_folder(tmp_path, files)), "--system", new, "--against", old, "--metric", metric]
        return CliRunner().invoke(main, [*arguments, *options], catch_exceptions=False)

    return run


def test_a_regression_exits_with_1_and_shows_its_difference_and_worst_examples(check):
    done = check(quiz(new=20), "--examples", "2")

    assert done.exit_code == 1
    # Half of 40 are wrong, so the normal interval is 50 ± 1.96 × 7.9.
    low, high = json.loads(done.stdout.partition("interval ")[2].partition(", p")[0])
    assert (low, high) == pytest.approx((-65.5, -34.5), abs=3)
    assert "Difference: -50.00" in done.stdout
    assert done.stdout.count("from 100.00 to 0.00") == 2
    assert all(text in done.stdout for text in ("question 1?", "answer 1", "no idea"))
    assert "\x1b" not in done.stdout
    assert done.stdout.endswith("Regression: new is significantly worse than old by 50.00.\n")


@pytest.mark.parametrize(
    ("wrong", "options", "status", "said"),
    [
        (0, [], 0, "no worse than"),
        (20, ["--against", "new"], 0, "no worse than"),
        (2, [], 0, "not significant"),
        (20, ["--tolerance", "50"], 0, "within the tolerance"),
        (20, ["--tolerance", "49"], 1, "more than the tolerance"),
        (20, ["--system", "OLD", "--against", "new"], 0, "significantly better"),
        (20, ["--metric", "WER"], 1, "lower is better"),
        (20, ["--metric", "wer", "--system", "old", "--against", "new"], 0, "significantly better"),
    ],
)
def test_only_a_significant_loss_beyond_the_tolerance_fails(check, wrong, options, status, said):
    done = check(quiz(new=wrong), *options)

    assert (done.exit_code, said in done.stdout) == (status, True)


@pytest.mark.parametrize(
    ("files", "options", "said"),
    [
        (quiz(new=20), ["--system", "newer"], "The files have: new, old"),
        (quiz(new=20), ["--metric", "accuracy"], "no score 'accuracy'"),
        (quiz(new=20), ["--metric", ""], "--metric is empty"),
        (quiz(new=20), ["--tolerance", "nan"], "finite"),
        (quiz(new=20), ["--task", "t", "--set", "s"], "neither files"),
        (quiz() | {"quiz/pred_new.txt": "one line\n"}, [], "pred_new.txt"),
        (quiz(size=4, new=4), [], "cannot be tested"),
        (quiz(new=0) | quiz("other"), [], "none of new"),
    ],
)
def test_what_cannot_be_compared_exits_with_2(check, files, options, said):
    done = check(files, *options)

    assert (done.exit_code, said in done.stderr) == (2, True)


def test_a_fault_of_the_program_is_no_regression(check, monkeypatch):
    monkeypatch.setattr("evalhub.cli.check.on_files.compare", None)

    assert check(quiz(new=20)).exit_code == 2


def scored_table(**scores):
    rows = [
        {"id": at, "system": system, "reference": ANSWERS[at], "prediction": "x", "score_exact_match": value}
        for system, values in scores.items()
        for at, value in enumerate(values)
    ]
    return {"runs.jsonl": lines(map(json.dumps, rows))}


def test_a_score_that_came_with_the_files_is_not_computed_again(check):
    assert check(scored_table(old=[1] * SIZE, new=[0] * SIZE)).exit_code == 1


def test_our_metric_of_no_texts_does_not_stand_in_for_a_score_of_its_name(check):
    rows = scored_table(old=[30] * SIZE, new=[10] * SIZE)["runs.jsonl"]

    assert check({"runs.jsonl": rows.replace("exact_match", "bleu").replace('"x"', '""')}, metric="bleu").exit_code == 1


def test_a_name_does_not_mean_our_metric_where_a_harness_has_it_under_filters(check):
    rows = scored_table(old=[1] * SIZE, new=[0] * SIZE)["runs.jsonl"]
    files = {"runs.jsonl": rows.replace("score_exact_match", "score_exact_match:strict")}

    done = check(files)

    assert (done.exit_code, "Choose from: exact_match:strict." in done.stderr) == (2, True)
    assert check(files, metric="exact_match:strict").exit_code == 1


def test_two_of_many_rated_systems_are_checked(check):
    rows = ["system\tdoc\tseg_id\trater\tsource\ttarget\tcategory\tseverity"]
    for system, fault in (("first", "No-error"), ("new", "Major"), ("old", "Minor")):
        category, target = ("No-error", "Hallo") if system == "first" else ("Accuracy/Mistranslation", "<v>Hallo</v>")
        rows += [f"{system}\td\t{at}\tr\tHello {at}\t{target}\t{category}\t{fault}" for at in range(1, 11)]

    done = check({"rated/ratings.tsv": lines(rows)}, metric="MQM")

    assert done.stdout.endswith("Regression: new is significantly worse than old by 4.00.\n"), done.output


def test_leaving_examples_out_is_no_way_to_pass(check):
    files = scored_table(old=[1] * SIZE, new=[1] * 30)

    assert "no exact_match for 10 of the examples" in check(files).stderr
    assert (check(files).exit_code, check(files, "--common").exit_code) == (2, 0)


def test_many_sets_share_one_chance_of_a_false_alarm(check):
    # Six losses and no win have p = 2 / 2⁶ = 0.031, and twice that is no longer significant.
    files = quiz(new=6) | quiz("other", new=0)

    assert (check(files, "--set", "quiz").exit_code, check(files).exit_code) == (1, 0)
    assert check(files | quiz("other", new=20)).exit_code == 1

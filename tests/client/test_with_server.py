"""The client, `evalhub push` and `evalhub check`, against a real server."""

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from sacrebleu import CHRF

from evalhub.cli import main
from evalhub.client import Client, Refused
from tests.fixtures.files import GOOD, POOR, REFERENCES, flat_set, lines, write_folder
from tests.fixtures.server import Installation

TASK, SET = "Überfahrt / MT", "the ferry"


def chrf(outputs):
    return CHRF().corpus_score(outputs, [REFERENCES]).score


@pytest.fixture(scope="module")
def token(site, tmp_path_factory):
    folder = write_folder(tmp_path_factory.mktemp("sets"), flat_set(SET, pred_poor=None))
    site.run("import", folder / SET, "--task", TASK, "--metrics", "chrf,ter")
    return site.run("token", "admin").stdout.strip()


@pytest.fixture
def hub(site, token):
    return Client(site.url, token)


@pytest.fixture
def laptop(site, token, tmp_path):
    """Another machine, which has no database."""
    installation = Installation(tmp_path / "home", cwd=tmp_path, on_postgres=False, migrated=False)
    installation.env |= {"EVALHUB_SERVER": site.url, "EVALHUB_TOKEN": token}
    return installation


def test_a_checkpoint_is_pushed_scored_and_compared(hub):
    name = "step 400, a&b/#1"
    pushed = hub.push(TASK, SET, name, iter(POOR), notes={"step": np.int64(400), "loss": np.float32("nan")})
    hub.push_scores(TASK, SET, name, "COMET", pd.Series([0.25, None, 0.75, np.nan]))

    scores = hub.scores(TASK.upper(), SET)[name]

    assert (pushed.name, pushed.created) == (f"{name}@1", True)
    assert (scores["chrf"]["score"], scores["COMET"]["score"]) == (pytest.approx(chrf(POOR)), 0.5)
    assert hub.compare(TASK, SET, name, "good", "chrf")["delta"] == pytest.approx(chrf(POOR) - chrf(GOOD))
    for metric, sign in (("chrf", -1), ("ter", 1)):
        worst = hub.worst_examples(TASK, SET, name, "good", metric)
        gaps = [sign * each["gap"] for each in worst]
        assert ({each["index"] for each in worst}, gaps) == ({0, 2, 3}, sorted(gaps, reverse=True))


def test_scores_go_to_the_checkpoint_that_this_client_pushed(hub, site, token):
    other = Client(site.url, token)
    hub.push(TASK, SET, "run", GOOD, {"step": 1})
    other.push(TASK, SET, "run", GOOD, {"step": 2})
    other.push_scores(TASK, SET, "run", "reward", [2] * 4)
    hub.push_scores(TASK, SET, "run", "reward", [1] * 4)

    scores = hub.scores(TASK, SET, ["run@1", "run"])

    assert [scores[name]["reward"]["score"] for name in ("run@1", "run")] == [1, 2]
    with pytest.warns(UserWarning, match="run is version 1 again"):
        assert not hub.push(TASK, SET, "run", GOOD, {"step": 1}).created


def test_a_refusal_has_the_status_and_the_reason(hub, site):
    for client, task, outputs, status, reason in [
        (hub, TASK, GOOD[:1], 400, "the set has 4 examples"),
        (hub, "nope", GOOD, 404, "no task named 'nope'"),
        (Client(site.url, "wrong"), "nope", GOOD, 401, "token"),
        (Client(site.url, ""), "nope", GOOD, 401, "EVALHUB_TOKEN"),
    ]:
        with pytest.raises(Refused, match=reason) as refusal:
            client.push(task, SET, "refused", outputs)
        assert refusal.value.status == status


def test_the_command_sends_a_file_with_notes_and_scores(laptop, site, token, tmp_path):
    write_folder(tmp_path, {"out.csv": lines(["mine", *REFERENCES]), "cost.txt": lines([1, 2, 3, 4])})
    command = ["push", "out.csv", "--task", TASK, "--set", SET, "--system", "sent", "--columns", "pred=mine"]
    command += ["--note", "step=400", "--note", "commit=1234567", "--scores", "cost.txt", "--lower-is-better", "cost"]

    first, again = laptop.run(*command, "--wait"), laptop.run(*command)

    said = [" ".join(line.split()) for line in first.stdout.splitlines()]
    assert said == ["Stored sent@1.", "Stored the score cost of sent.", "chrf 100.00", "ter 0.0000", "cost 2.50"]
    assert again.stdout == "The server has this already, as sent@1.\nThe server has these scores already.\n"
    answer = site.json("tasks/%C3%9Cberfahrt-MT/sets/the-ferry/versions/", token)
    assert answer["systems"]["sent"][0]["notes"] == {"step": 400, "commit": "1234567"}
    assert (first.stderr, laptop.home.exists()) == ("", False)


def test_the_command_exits_with_2_and_one_message(laptop, tmp_path):
    write_folder(tmp_path, {"short.txt": lines(GOOD[:2])})
    done = laptop.run("push", "short.txt", "--task", TASK, "--set", SET, "--system", "short", status=2)
    assert done.stderr.startswith("Error: short.txt: has 2 lines")
    assert done.stderr.count("\n") == 1


MORNINGS = [f"Die Fähre Nummer {number} legt am Morgen ab." for number in range(30)]


def right_on(count):
    return [text if at < count else "Ein Boot fährt." for at, text in enumerate(MORNINGS)]


def test_three_checkpoints_are_pushed_and_gated(site, hub, laptop, tmp_path):
    write_folder(tmp_path, {"dev/ref_A.txt": lines(MORNINGS), "last.txt": lines(right_on(10))})
    site.run("import", tmp_path / "dev", "--task", "mt", "--metrics", "chrf")
    on_server = ["--task", "mt", "--set", "dev"]

    def check(new, old, *options, status):
        arguments = ["check", *on_server, "--system", new, "--against", old, "--metric", "chrf", *map(str, options)]
        done = CliRunner().invoke(main, arguments, env=laptop.env)
        assert done.exit_code == status, done.output
        return done

    hub.push("mt", "dev", "run", right_on(15), notes={"step": 100})
    hub.push("mt", "dev", "run", right_on(28), notes={"step": 200})
    assert "run@2 is significantly better" in check("Run", "run@1", status=0).stdout

    laptop.run("push", "last.txt", *on_server, "--system", "run", "--note", "step=300")
    failed = laptop.run("check", *on_server, "--system", "run", "--against", "run@2", "--metric", "chrf", status=1)
    last, best = (CHRF().corpus_score(right_on(count), [MORNINGS]).score for count in (10, 28))
    assert f"Difference: {last - best:+.2f}, 95% interval [-" in failed.stdout
    assert "is worse: 18. Better: 0." in failed.stdout
    assert failed.stdout.count("Ein Boot fährt.") == 5
    check("run", "run@2", "--tolerance", best - last + 0.01, status=0)

    hub.push("mt", "dev", "cut short", [*right_on(10)[:10], *[None] * 20])
    assert "20 of the examples" in check("cut short", "run@2", status=2).stderr
    check("run", "run", status=0)
    assert "nobody" in check("nobody", "run", status=2).stderr
    laptop.env["EVALHUB_TOKEN"] = "0" * 40
    check("run", "run@2", status=2)
    assert not laptop.home.exists()

    frame = hub.scores("mt", "dev").to_pandas().set_index(["system", "metric"])
    assert frame.loc[("run", "chrf"), "score"] == pytest.approx(last)


@pytest.mark.filterwarnings("ignore:reverted is version 1 again")
def test_after_a_revert_a_name_means_what_was_pushed_last(hub, site, token):
    for outputs in (POOR, GOOD, POOR):
        hub.push(TASK, SET, "reverted", outputs)
    later = Client(site.url, token)
    later.push_scores(TASK, SET, "reverted", "judge", np.arange(4) == 1, reasons=["Wrong word.", None, None, None])

    compared = later.compare(TASK, SET, "reverted", "good", "chrf")

    assert (compared["version_a"], compared["delta"]) == ("reverted@1", pytest.approx(chrf(POOR) - chrf(GOOD)))
    assert later.scores(TASK, SET)["reverted"]["judge"]["score"] == 0.25
    (example,) = later.examples(TASK, SET, "reverted@1", limit=1)
    assert example["predictions"]["reverted@1"]["reasons"] == {"judge": "Wrong word."}
    hub.push(TASK, SET, "reverted", GOOD)
    assert later.compare(TASK, SET, "reverted", "reverted@1", "chrf")["version_a"] == "reverted@2"

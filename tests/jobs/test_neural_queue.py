from tests.fixtures.files import flat_set, write_folder
from tests.fixtures.server import wait_until

# Stands for a model that takes as long as the test likes.
GATED = """
import pathlib, time
from scoring import register_scorer

@register_scorer("gated", neural=True)
def gated(hypothesis, references):
    while not pathlib.Path(__file__).with_name("open").exists():
        time.sleep(0.1)
    return 1.0
"""


def test_other_metrics_finish_while_more_neural_jobs_wait_than_there_are_workers(installation, tmp_path):
    (tmp_path / "gate.py").write_text(GATED)
    installation.env |= {"EVALHUB_SCORERS": str(tmp_path / "gate.py"), "EVALHUB_WORKERS": "1"}
    folder = write_folder(tmp_path / "files", flat_set())

    with installation.serve() as site:
        site.run("import", folder, "--task", "mt", "--public", "--metrics", "gated,wer")
        early = wait_until(lambda: (scores := site.json("tasks/mt/sets/ferry/scores/"))["pending"] == 2 and scores)
        (tmp_path / "open").touch()
        late = site.scores("mt", "ferry")

    assert [list(own) for own in early["systems"].values()] == [["wer"], ["wer"]]
    assert [own["gated"]["score"] for own in late["systems"].values()] == [1, 1]


def test_a_worker_refuses_a_queue_that_gets_no_jobs(installation):
    assert "Choose from: default, neural" in installation.run("worker", "--queue", "gpu", status=2).stderr

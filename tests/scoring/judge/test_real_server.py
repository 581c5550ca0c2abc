"""The metric against a real `transformers serve`. Its model is far too small to judge, so no score is expected."""

import socket
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pytest

from scoring import registry
from scoring.data import Example, Output
from scoring.judge.asking import Asker, Stopped, permitting
from scoring.judge.endpoint import Endpoint
from scoring.judge.questions import Cost
from scoring.metric import Gold
from tests.scoring.judge.asked import Memory, question

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
START_SECONDS = 300


@pytest.fixture
def endpoint(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as unused:
        port = unused.getsockname()[1]
    program, log = Path(sys.executable).with_name("transformers"), tmp_path / "server.log"
    command = [program, "serve", MODEL, "--host=127.0.0.1", f"--port={port}", "--device=cpu", "--dtype=float32"]
    with log.open("w") as output, subprocess.Popen(command, stdout=output, stderr=output) as server:
        try:
            deadline = time.monotonic() + START_SECONDS
            while not _is_listening(port):
                assert server.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.5)
            yield Endpoint(f"http://127.0.0.1:{port}/v1", MODEL, reply_tokens=60)
        finally:
            server.kill()


def _is_listening(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True
    return False


@pytest.mark.exhaustive
def test_each_output_gets_a_score_or_a_cause_from_a_real_server(endpoint):
    gold = Gold([Example(("Guten Morgen.",), ("Good morning.",)), Example(("Der Zug ist spät.",), ("It is late.",))])
    outputs = [Output("Good morning."), Output("The cat is green.")]
    metric, asker = registry.create_metric("judge", rubric="translation"), Asker(endpoint, Memory())
    questions = metric.questions(gold, {"ours": outputs})
    estimate = asker.estimate(questions)

    with permitting(asker):
        statistics = metric.evaluate(gold, outputs)

    for row, is_scored in enumerate(statistics.covered):
        score, reason = statistics.rows[row, 0], statistics.remarks[row].reason
        print(score if is_scored else "unscored", reason)
        assert 0 <= score <= 100 if is_scored else reason.startswith("The judge's ")
    assert asker.budget.spent.requests == 2
    assert estimate.tokens / 2 < asker.budget.spent.tokens < estimate.tokens * 2
    assert asker.estimate(questions) == Cost()
    assert "too long" in asker.ask([question("word " * 9000)])[0].failure
    with pytest.raises(Stopped, match="Check EVALHUB_JUDGE_MODEL"):
        Asker(replace(endpoint, model="another")).ask(questions)

"""What the client does when a server is busy, gone or misplaced, and what it makes of its arguments."""

import json
import socket
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from evalhub.cli import main
from evalhub.cli.push import note_value
from evalhub.client import Client, ClientError, NotScored, Refused

TOKEN = "s3cret-token"
STORED = (202, {"system": "ours", "version": 1, "name": "ours@1", "created": True, "warnings": []}, {})
HANG_UP = None


class StandIn(BaseHTTPRequestHandler):
    """Gives the server's `answers` in turn, and the last one from then on."""

    def do_POST(self):
        self.server.bodies.append(self.rfile.read(int(self.headers.get("Content-Length", 0))))
        answers = self.server.answers
        if answer := answers.pop(0) if len(answers) > 1 else answers[0]:
            status, content, headers = answer
            self.send_response(status)
            for header in headers.items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(json.dumps(content).encode())

    do_GET = do_POST

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server():
    with HTTPServer(("127.0.0.1", 0), StandIn) as running:
        running.bodies, running.answers = [], [STORED]
        threading.Thread(target=running.serve_forever, args=[0.01], daemon=True).start()
        yield running
        running.shutdown()


@pytest.fixture
def pauses(monkeypatch):
    monkeypatch.setattr(time, "sleep", (taken := []).append)
    return taken


@pytest.fixture
def hub(server, pauses):
    return Client(f"http://127.0.0.1:{server.server_port}/api/v1/", f"{TOKEN}\n")


def test_the_same_request_is_sent_again_until_it_is_answered(hub, server, pauses):
    server.answers = [HANG_UP, (429, {}, {"Retry-After": "7"}), (502, "", {}), (503, {}, {"Retry-After": "soon"})]
    server.answers += [(504, "", {}), STORED]
    assert hub.push("mt", "dev", "ours", iter("ab")).version == 1
    assert [json.loads(body)["outputs"] for body in server.bodies] == [["a", "b"]] * 6
    assert pauses[0] == 7


@pytest.mark.parametrize(
    ("answer", "tries", "reason"),
    [
        ((429, {"detail": "The limit is 5."}, {"Retry-After": "80000"}), 1, "The limit is 5."),
        ((503, {"detail": "The disk is full."}, {}), 6, "The disk is full."),
        ((400, {"system": ["It is blank."]}, {}), 1, "system: It is blank."),
        ((500, "<html>", {}), 1, "Internal Server Error"),
        ((200, "<html>", {}), 1, "does not answer as EvalHub does"),
        ((401, {"detail": f"{TOKEN} is wrong."}, {}), 1, "*** is wrong."),
        ((307, "", {"Location": "/elsewhere/"}), 1, "redirects to /elsewhere/"),
    ],
)
def test_a_refusal_says_why_and_never_shows_the_token(hub, server, answer, tries, reason):
    server.answers = [answer]
    with pytest.raises(Refused) as refusal:
        hub.push("mt", "dev", "ours", ["a"])
    assert (refusal.value.status, len(server.bodies), reason in str(refusal.value)) == (answer[0], tries, True)
    assert TOKEN not in repr([hub, vars(hub), refusal.value])


def test_the_command_says_that_a_server_is_unreachable(pauses):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        done = CliRunner().invoke(main, ["push", __file__, "--task=t", "--set=s", "--system=n", "--url", url])
    assert (done.exit_code, done.stderr) == (2, f"Error: The server at {url} does not answer: Connection refused.\n")


def scores(pending=0, **more):
    return 200, {"pending": pending, "systems": {"ours": {}}, "failed": [], **more}, {}


def test_waiting_ends_with_the_scores_or_with_why_there_are_none(hub, server):
    server.answers = [scores(2), scores(1), scores()]
    assert (hub.scores("mt", "dev"), len(server.bodies)) == ({"ours": {}}, 3)
    for answer, timeout, why in ((scores(1), 0, "Gave up after 0 s"), (scores(1, no_workers=True), 60, "No worker")):
        server.answers = [answer]
        with pytest.raises(NotScored, match=why):
            hub.scores("mt", "dev", timeout=timeout)


def test_a_failed_metric_raises_for_a_system_of_ones_own_and_warns_for_others(hub, server):
    failed = scores(failed=[{"system": "ours", "metric": "laser", "reason": "No model."}])
    why, unscored = "laser failed for ours: No model", (409, {"detail": "Not yet."}, {})
    server.answers = [failed, STORED, failed, unscored, failed, unscored]
    with pytest.warns(UserWarning, match=why):
        hub.scores("mt", "dev")
    hub.push("mt", "dev", "ours", ["a"])
    with pytest.raises(NotScored, match=why):
        hub.scores("mt", "dev")
    with pytest.raises(NotScored, match=why):
        hub.compare("mt", "dev", "ours", "old", "laser")


def test_values_of_numpy_and_pandas_are_sent_as_plain_json(hub, server):
    hub.push("mt", "dev", "ours", pd.Series(["a\nb", pd.NA], dtype="string"), {"at": pd.Timestamp("2024-05-01")})
    hub.push_scores("mt", "dev", "ours", "m", (each for each in np.array([0.5, np.nan], dtype=np.float32)))
    run, scored = map(json.loads, server.bodies)
    assert run == {"system": "ours", "outputs": ["a\nb", None], "notes": {"at": "2024-05-01T00:00:00"}}
    assert (scored["system"], scored["values"]) == ("ours@1", [0.5, None])
    for outputs in ("text", {"id": "text"}, {"a", "b"}, pd.DataFrame({"text": ["a"]}), [object()]):
        with pytest.raises(ClientError):
            hub.push("mt", "dev", "ours", outputs)
    assert len(server.bodies) == 2


@pytest.mark.parametrize(
    ("url", "token"),
    [("", TOKEN), (TOKEN, ""), (f"http://me:{TOKEN}@127.0.0.1", ""), ("http://127.0.0.1", f"{TOKEN}\nx")],
)
def test_a_bad_address_or_token_is_refused_without_being_shown(url, token, monkeypatch):
    monkeypatch.delenv("EVALHUB_SERVER", raising=False)
    with pytest.raises(ClientError) as refusal:
        Client(url, token)
    assert TOKEN not in str(refusal.value)


def test_a_note_becomes_a_number_only_where_that_loses_nothing():
    numbers = {"step=400": 400, "step=000400": 400, "lr=3e-4": 0.0003, "tokens=1e9": 1e9, "reward=-.5": -0.5}
    texts = ["commit=1234567", "git_sha=1234e56", "of=12e4567", "of=12345e6", "of=0012345", "version=3.10", "loss=nan"]
    assert [repr(note_value(*each.split("="))) for each in numbers] == list(map(repr, numbers.values()))
    assert [note_value(*each.split("=")) for each in texts] == [each.split("=")[1] for each in texts]
    assert note_value("python", '"3.10"') == "3.10"


def test_the_client_and_the_command_load_nothing_heavy():
    script = (
        "import sys, evalhub.client, evalhub.cli; print({'django', 'numba', 'numpy', 'scoring'} & set(sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "set()\n"

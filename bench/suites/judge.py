"""A judge with 16 requests at once beside one, against a stand-in that takes half a second for each, by the clock."""

import json
import multiprocessing
import time
from collections.abc import Iterator
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from multiprocessing.connection import Connection
from pathlib import Path
from statistics import median

from bench.figures import Figure, clock_seconds
from scoring.judge.asking import Asker
from scoring.judge.endpoint import Endpoint
from scoring.judge.prompts import scoring_question
from scoring.judge.rubrics import get_rubric

DELAY_SECONDS = 0.5
OUTPUTS = 64
AT_ONCE = 16
ROUNDS = 5
TARGET = 12


class _Handler(BaseHTTPRequestHandler):
    """An output's score is its length."""

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        verdict = {"score": len(json.loads(request["messages"][-1]["content"])["output"])}
        time.sleep(DELAY_SECONDS)
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({"choices": [{"message": {"content": json.dumps(verdict)}}]}).encode())

    def log_message(self, *arguments: object) -> None:
        pass


class _StandIn(ThreadingHTTPServer):
    request_queue_size = 4 * AT_ONCE


def _serve(pipe: Connection) -> None:
    server = _StandIn(("127.0.0.1", 0), _Handler)
    pipe.send(server.server_port)
    server.serve_forever()


def run(data: Path) -> Iterator[Figure]:
    questions = [scoring_question(get_rubric("translation"), {"output": "x" * length}) for length in range(OUTPUTS)]
    processes = multiprocessing.get_context("spawn")
    ours, theirs = processes.Pipe()
    server = processes.Process(target=_serve, args=[theirs], daemon=True)
    server.start()
    try:
        url = f"http://127.0.0.1:{ours.recv()}/v1"
        many, one = (Asker(Endpoint(url, "stand-in", requests_at_once=count)) for count in (AT_ONCE, 1))
        # The first request imports `openai`.
        one.ask(questions[:1])
        timed = [clock_seconds(partial(asker.ask, questions)) for asker in [one, *[many] * ROUNDS]]
    finally:
        server.terminate()
    expected = [{"score": length} for length in range(OUTPUTS)]
    is_right = all([reply.content for reply in replies] == expected for _, replies in timed)
    alone, *together = (seconds for seconds, _ in timed)
    yield Figure(f"{AT_ONCE} at once", median(together), "one at a time", alone, TARGET, is_right)

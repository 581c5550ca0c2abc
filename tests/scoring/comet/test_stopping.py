import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from scoring.comet.models import Model
from scoring.comet.program import score_lines
from scoring.execution.progress import listening
from tests.fixtures.server import wait_until

ARGUMENTS = (["source"], [["one"], ["two"]], ["reference"], 1)


def test_progress_is_told_and_a_listener_that_raises_ends_the_program(comet):
    def stop_in_the_second_system(share):
        if share > 0.5:
            raise InterruptedError(share)

    comet.behave("hang")
    with pytest.raises(InterruptedError, match=r"^0\.75$"), listening(stop_in_the_second_system):
        score_lines(Model("model"), *ARGUMENTS)

    assert not psutil.pid_exists(comet.calls[0]["pid"])


def test_the_program_and_its_files_go_with_a_caller_that_is_killed(comet):
    comet.behave("hang")
    code = f"from scoring.comet.program import Model, score_lines; score_lines(Model('model'), *{ARGUMENTS})"
    with subprocess.Popen([sys.executable, "-c", code]) as caller:
        try:
            (call,) = wait_until(lambda: comet.calls)
        finally:
            caller.kill()

    wait_until(lambda: not Path(call["arguments"]["s"]).parent.exists())
    assert not psutil.pid_exists(call["pid"])

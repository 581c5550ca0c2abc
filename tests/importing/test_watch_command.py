import signal
import subprocess

import pytest

from tests.fixtures.files import GOOD, POOR, flat_set, lines, write_folder
from tests.fixtures.server import wait_until


@pytest.mark.exhaustive
def test_watch_follows_a_folder_until_it_is_stopped(installation, tmp_path):
    root, log = write_folder(tmp_path / "runs", flat_set()), tmp_path / "log"
    with log.open("w") as output:
        command = [*installation.command, "watch", str(root), "--no-workers"]
        process = subprocess.Popen(command, env=installation.env, cwd=installation.cwd, stderr=output)
    try:
        wait_until(lambda: "ferry/ferry: 4 examples; added good, poor." in log.read_text())
        write_folder(root, {"ferry/pred_poor.txt": lines(GOOD)})
        wait_until(lambda: "poor is now version 2" in log.read_text())
    finally:
        process.send_signal(signal.SIGTERM)
    assert process.wait(60) == 0

    write_folder(root, flat_set("short", pred_poor=POOR[:3]))
    refused = installation.run("watch", root, "--once", status=2).stderr
    assert "short/short: 4 examples; added good." in refused
    assert "short/pred_poor.txt: has 3 lines" in refused
    assert "ferry" not in refused
    assert "does not exist" in installation.run("watch", tmp_path / "nowhere", status=2).stderr

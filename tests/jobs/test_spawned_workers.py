"""Where Python does not fork by default, as on macOS, neither do the workers."""

from types import SimpleNamespace

import pytest

from evalhub.jobs import supervisor
from tests.fixtures.faults import WORDS, held_worker, import_set, prepare, words_of_good
from tests.fixtures.files import flat_set, write_folder
from tests.fixtures.server import wait_until

pytestmark = pytest.mark.only_on("sqlite")

LIKE_MACOS = """
import multiprocessing, os, pathlib

multiprocessing.set_start_method("spawn")
os.register_at_fork(before=pathlib.Path(os.environ["TEST_GATE"], "forked").touch)
"""


def test_a_job_is_done_without_any_fork(installation, gate, tmp_path):
    prepare(installation, gate)
    (gate / "open").touch()
    token = import_set(installation, gate)
    site_folder = write_folder(tmp_path / "python", {"sitecustomize.py": LIKE_MACOS})
    installation.env.update(PYTHONPATH=str(site_folder), EVALHUB_WORKERS="1")
    with installation.serve() as site:
        # On a very busy machine, it takes a few restarts until the cluster gets enough time.
        wait_until(lambda: list(gate.glob("*.pid")), 300)
        assert words_of_good(site, token) == WORDS
        assert "spawn_main" in " ".join(held_worker(gate).cmdline())
    assert not (gate / "forked").exists()
    assert "Traceback" not in site.log.read_text()


def test_a_cluster_that_is_slow_to_start_gets_more_time_after_each_restart(store, monkeypatch):
    store(flat_set(), score=False)
    clock = SimpleNamespace(now=0, monotonic=lambda: clock.now)
    monkeypatch.setattr(supervisor, "time", clock)
    monkeypatch.setattr(supervisor, "subprocess", SimpleNamespace(Popen=lambda *_, **__: None, PIPE=None))
    watching, restarts = supervisor.Supervisor("default"), []
    for clock.now in range(0, 200, 5):
        if watching._is_stalled():
            restarts.append(clock.now)
            watching._start_cluster()
    # Each is the first look after 20, 40 and 80 seconds.
    assert restarts == [25, 70, 155]

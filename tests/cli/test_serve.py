import signal

import psutil
import pytest

from tests.fixtures.command import PLAIN_COMMAND
from tests.fixtures.files import flat_set, write_folder
from tests.fixtures.server import Installation, wait_until


def descendants(site):
    """Once the cluster is up: its top process, sentinel, monitor, pusher and two workers."""
    server = psutil.Process(site.process.pid)
    return wait_until(lambda: len(found := server.children(recursive=True)) >= 6 and found)


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.fixture(autouse=True)
def two_workers(installation):
    installation.env["EVALHUB_WORKERS"] = "2"


def test_the_first_start_scores_the_demo_and_prints_a_password_only_once(tmp_path):
    installation = Installation(tmp_path / "new", PLAIN_COMMAND, migrated=False)
    with installation.serve("--demo") as site:
        assert site.url.startswith("http://127.0.0.1:")
        assert len(site.password) >= 16
        assert sorted(site.scores("demo-translation", "en-de")["systems"]) == [
            "flan-t5-base",
            "flan-t5-small",
            "t5-small",
        ]
        assert site.request("/static/css/evalhub.css")[0] == 200
        assert "URLconf" not in site.request("/nowhere/")[1]
        taken = installation.run("serve", "--port", site.address.partition(":")[2], status=2)
        assert "Cannot listen" in taken.stderr
    with installation.serve("--demo", "--no-workers") as site:
        assert site.password is None
        assert set(site.json("tasks/demo-translation/sets/en-de/scores/")["versions"].values()) == {1}


@pytest.mark.parametrize(("ending", "status"), [(signal.SIGINT, 0), (signal.SIGTERM, 0), (signal.SIGKILL, -9)])
def test_no_worker_outlives_the_server(installation, ending, status):
    installation.command = PLAIN_COMMAND
    with installation.serve() as site:
        processes = descendants(site)
        site.process.send_signal(ending)
        assert site.process.wait(60) == status
        wait_until(lambda: all(map(is_gone, processes)))
    assert "Traceback" not in site.log.read_text()


@pytest.mark.parametrize("victims", [slice(None), slice(2, None)], ids=["the cluster", "its idle workers"])
@pytest.mark.exhaustive
def test_scoring_goes_on_after_a_kill(installation, tmp_path, victims):
    with installation.serve() as site:
        for process in descendants(site)[victims]:
            process.kill()
        site.run("import", write_folder(tmp_path / "files", flat_set()), "--task", "mt", "--public")
        assert list(site.scores("mt", "ferry")["systems"]["good"]) == ["bleu", "chrf"]

"""Real processes are killed. What was acknowledged must be there afterwards, and the work must end."""

import json
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import psutil
import pytest

from tests.fixtures import postgres
from tests.fixtures.faults import (
    RECOVERY_SECONDS,
    SET,
    WORDS,
    held_worker,
    import_set,
    label,
    label_keys,
    long_set,
    prepare,
    set_sizes,
    upload,
    words_of_good,
)
from tests.fixtures.files import GOOD, lines, uploaded
from tests.fixtures.server import Installation, wait_until

ON_SQLITE, ON_POSTGRES = pytest.mark.only_on("sqlite"), pytest.mark.only_on("postgres")
# Sends the message of every job again, waits until only those of running jobs are left, and prints the attempts.
SEND_AGAIN = """
import json, time
from evalhub.jobs import queue
for job in Job.objects.all():
    queue.send(job)
while OrmQ.objects.count() > Job.objects.filter(state="running", action="score").count():
    time.sleep(0.1)
print(json.dumps(sorted(Job.objects.values_list("action", "state", "attempt"))))
"""


@pytest.fixture
def token(installation, gate):
    return import_set(prepare(installation, gate), gate)


def kill(processes):
    for process in processes:
        try:
            process.kill()
        except psutil.NoSuchProcess:
            continue


@pytest.mark.parametrize(
    "victim",
    [
        pytest.param("server", marks=ON_SQLITE),
        pytest.param("workers", marks=[ON_POSTGRES, pytest.mark.exhaustive]),
        pytest.param("server", marks=[ON_POSTGRES, pytest.mark.exhaustive]),
        pytest.param("workers", marks=[ON_SQLITE, pytest.mark.exhaustive]),
        pytest.param("cluster", marks=[pytest.mark.database, pytest.mark.exhaustive]),
    ],
)
def test_a_kill_during_an_import_and_during_scoring_loses_nothing(installation, token, gate, victim):
    """One worker does each, so that the test waits for their leases only once."""
    size = 25_001
    with ExitStack() as running:
        site = running.enter_context(installation.serve())
        scorer, server = held_worker(gate), psutil.Process(site.process.pid)
        assert upload(site, token, "tasks/mt/sets/", file=long_set(size), metrics="held") == 202
        importer = held_worker(gate, "*.importing")
        status, key = label(site, token)
        assert status == 201
        cluster = server.children(recursive=True)
        kill({"workers": [scorer, importer], "cluster": cluster, "server": [server, *cluster]}[victim])
        if victim == "server":
            site = running.enter_context(installation.serve())
        assert set_sizes(site, token) == {"ferry": 4}
        assert site.request("/api/v1/tasks/mt/sets/long/examples/", token)[0] == 404
        (gate / "open").touch()

        assert words_of_good(site, token) == WORDS
        wait_until(lambda: "long" in set_sizes(site, token), RECOVERY_SECONDS)
        scores = site.scores("mt", "long", token)
        assert (scores["versions"], scores["systems"]["x"]["held"]["score"]) == ({"x": 1}, 1)
        assert site.json("tasks/mt/sets/long/examples/", token)["count"] == size
        assert label_keys(site, token) == [key]


@pytest.mark.database(exhaustive=True)
@pytest.mark.exhaustive
def test_a_message_delivered_twice_runs_its_job_once(installation, token, gate):
    with installation.serve() as site:
        first = held_worker(gate)
        assert ["score", "running", 1] in json.loads(installation.shell(SEND_AGAIN))
        assert [file.stem for file in gate.glob("*.pid")] == [str(first.pid)]
        (gate / "open").touch()
        assert words_of_good(site, token) == WORDS
        assert {(state, attempt) for _, state, attempt in json.loads(installation.shell(SEND_AGAIN))} == {("done", 1)}


@pytest.mark.exhaustive
def test_a_job_that_kills_its_worker_every_time_fails_with_a_reason(installation, token, gate):
    (gate / "die").touch()
    with installation.serve() as site:
        wait_until(lambda: site.json(f"{SET}/scores/", token)["pending"] == 0, 3 * RECOVERY_SECONDS)
        assert "Its worker died" in site.request(f"/api/v1/{SET}/scores/", token)[1]
        assert len(list(gate.glob("*.pid"))) == 3


@pytest.mark.exhaustive
def test_a_job_past_the_time_limit_fails_with_that_reason_and_is_not_run_again(installation, token, gate):
    installation.env["EVALHUB_JOB_SECONDS"] = "5"
    with installation.serve() as site:
        (failure,) = site.scores("mt", "ferry", token)["failed"]
        assert "stopped after 5 seconds" in failure["reason"]
        assert len(list(gate.glob("*.pid"))) == 1


@pytest.mark.database
def test_two_uploads_of_one_system_at_once_make_one_version(installation, token):
    with installation.serve("--no-workers") as site, ThreadPoolExecutor(4) as pool:

        def send(_):
            return upload(site, token, f"{SET}/runs/", system="twin", file=uploaded("twin.txt", lines(GOOD)))

        assert set(pool.map(send, range(4))) == {202}
        assert site.json(f"{SET}/scores/", token)["versions"]["twin"] == 1


@ON_POSTGRES
@pytest.mark.exhaustive
def test_site_and_workers_outlast_a_crash_of_postgresql(tmp_path, gate):
    with postgres.Postgres() as database:
        installation = prepare(Installation(tmp_path / "home", on_postgres=False), gate)
        installation.env["DATABASE_URL"] = database.new_database()
        token = import_set(installation, gate)
        with installation.serve() as site:
            held_worker(gate)
            _, key = label(site, token)
            database.crash()
            (gate / "open").touch()
            assert (label(site, token)[0], site.request("/healthz")[0]) == (503, 503)
            database.start()
            assert words_of_good(site, token) == WORDS
            assert label_keys(site, token) == [key]


@ON_POSTGRES
def test_two_clusters_that_share_no_folder_score_one_run_in_shards(tmp_path, gate):
    machines = [prepare(Installation(tmp_path / name), gate) for name in ("one", "two")]
    shared = {"DATABASE_URL": machines[0].env["DATABASE_URL"], "EVALHUB_SECRET_KEY": uuid.uuid4().hex}
    for machine in machines:
        machine.env.update(shared, EVALHUB_WORKERS="1", EVALHUB_SHARD_EXAMPLES="1")
    with machines[0].serve() as site, machines[1].serve():
        token = import_set(machines[0], gate)
        wait_until(lambda: {file.read_text() for file in gate.glob("*.pid")} >= {str(each.home) for each in machines})
        (gate / "open").touch()
        assert words_of_good(site, token) == WORDS
        examples = site.json(f"{SET}/examples/", token)["results"]
        assert [each["predictions"]["good"]["scores"]["held"] for each in examples] == [7, 5, 6, 5]

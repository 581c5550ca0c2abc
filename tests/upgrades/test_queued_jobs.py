"""Work that was waiting when a release stopped is done by this one."""

import json
import lzma
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.fixtures.server import Installation

STORED = Path(__file__).parent / "stored" / "0.1.0"
# As 0.1.0 sent it. `manage.py` does not migrate, so the database is still that release's.
SEND = (
    "from django_q.tasks import async_task; async_task('evalhub.benchmarks.jobs.queue.execute', {}, cluster='default')"
)
BLEU_JOB = """
SELECT job.id, job.run_id, system.name FROM benchmarks_job job
JOIN benchmarks_task task ON task.id = job.task_id
JOIN benchmarks_run run ON run.id = job.run_id JOIN benchmarks_system system ON system.id = run.system_id
WHERE task.slug = 'demo-translation' AND job.action = 'score' AND job.params ->> 'metric' = 'bleu'
"""


@pytest.mark.exhaustive
def test_a_job_whose_message_names_the_earlier_module_runs_without_an_error(tmp_path):
    path = tmp_path / "evalhub.sqlite3"
    path.write_bytes(lzma.decompress((STORED / "database.sqlite3.xz").read_bytes()))
    with closing(sqlite3.connect(path)) as database, database:
        job, run, system = database.execute(BLEU_JOB).fetchone()
        database.execute("DELETE FROM benchmarks_score WHERE run_id = ? AND name = 'bleu'", [run])
        waiting = "state = 'queued', finished_at = NULL, sent_at = datetime('now', '-1 hour')"
        database.execute(f"UPDATE benchmarks_job SET {waiting} WHERE id = ?", [job])
    installation = Installation(tmp_path, on_postgres=False)
    installation.shell(SEND.format(job))

    with installation.serve() as site:
        bleu = site.scores("demo-translation", "en-de")["systems"][system]["bleu"]["score"]

    work = json.loads((STORED / "work.json").read_text())
    assert bleu == pytest.approx(work["tasks/demo-translation/sets/en-de"]["scores"][f"{system} bleu"], abs=1e-6)
    assert "ERROR" not in site.log.read_text()

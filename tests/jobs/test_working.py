"""A command that waits for its jobs, with helpers that it forks."""

import sys

import pytest

pytestmark = [pytest.mark.database, pytest.mark.skipif(sys.platform != "linux", reason="Only Linux forks.")]

HELPED = """
import time
from unittest import mock
from django.conf import settings
from evalhub.jobs import queue, working

def hold(lease):
    time.sleep(0 if lease.job.title == "quick" else 600)

settings.Q_CLUSTER["workers"] = 2
task = Task.objects.create(slug="t", name="t", kind="generation")
titles = ["quick"] * 12 + ["endless"] * 4
queue.enqueue_all([Job(key=str(at), title=title, action="hold", task=task) for at, title in enumerate(titles)])
with (
    mock.patch.object(working, "available_threads", return_value=2),
    mock.patch.object(queue, "handlers", return_value={"hold": queue.JobHandler("hold", hold)}),
    working.helped_with(Job.objects.all()),
):
    while not Job.objects.filter(title="endless", state="running").exists():
        time.sleep(0.02)
print(*(f"{job.state[0]}{job.attempt}" for job in Job.objects.order_by("pk")), Job.objects.filter(losses=0).count())
"""


def test_a_helper_begins_half_way_and_its_job_is_handed_back_when_the_command_ends(installation):
    *jobs, unharmed = installation.shell(HELPED).split()
    assert jobs == ["q0"] * 8 + ["d1"] * 4 + ["q1"] + ["q0"] * 3
    assert unharmed == "16"

"""When a session's scores cannot be brought up to date, the pages of its set say so."""

from annotations.sessions.results import scores
from evalhub.benchmarks.models import Job
from evalhub.jobs.working import work_through
from scoring import InputError

PAGE = "/tasks/mt/numbered/"
NOTICE = "Scores of Study failed. Out of order. What is shown may be out of date."


def test_a_failed_refresh_shows_until_one_succeeds_even_if_it_is_dismissed(start, signed_in, monkeypatch):
    def refuse(*arguments):
        raise InputError("Out of order.")

    def rate_one():
        assert study.first.submit(study.first.next()).status_code == 200
        work_through(Job.objects.filter(action=scores.ACTION), lambda remaining: None)

    study, manager = start(blind=False), signed_in("manager")
    rate_one()
    with monkeypatch.context() as patch:
        patch.setattr(scores, "score_columns", refuse)
        rate_one()
        rate_one()
    assert NOTICE in signed_in("viewer").get(PAGE).text
    assert NOTICE in manager.post(f"/jobs/{Job.objects.failed().get().pk}/dismiss/", {"next": PAGE}, follow=True).text

    rate_one()
    assert NOTICE not in manager.get(PAGE).text
    assert not Job.objects.failed().exists()

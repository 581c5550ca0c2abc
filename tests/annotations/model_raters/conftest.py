import pytest

from tests.annotations.model_raters.helpers import ask, by_place


@pytest.fixture
def rate(judge, run_jobs):
    """`rate(study)` has the stand-in rate it."""
    judge.answer = by_place

    def run(study, **choice):
        ask(study, **choice)
        run_jobs()
        return study

    return run

import pytest

from evalhub.benchmarks.models import EvalSet, Task


@pytest.fixture
def public(eval_set):
    Task.objects.update(public=True)


@pytest.fixture
def hidden(public):
    EvalSet.objects.update(hidden_references=True)

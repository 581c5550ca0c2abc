import pytest

from evalhub.benchmarks.models import EvalSet
from evalhub.importing.service_cache import SetCache


@pytest.mark.database
def test_an_answer_that_was_asked_for_again_replaces_the_first(store):
    store({"ref_A.txt": "Yes.\n", "pred_ours.txt": "No.\n"}, score=False)
    cache = SetCache(EvalSet.objects.get())

    cache.set_many({"first": "old", "second": "kept"})
    cache.set_many({"first": "new"})

    assert cache.get_many(["first", "second"]) == {"first": "new", "second": "kept"}

from evalhub.benchmarks.models import Prediction
from tests.annotations.reports.helpers import column, report, strict, work
from tests.annotations.sessions.helpers import numbered_set


def test_a_partial_run_is_not_the_best_system_of_a_report(start, store, signed_in):
    store(numbered_set(8, "eight"), score=False)
    Prediction.objects.filter(run__system__name="Quokka", position__gte=2).delete()
    study = start(set="eight", blind=False)
    work(study.first, strict)

    found = report(study.lead, study.session.pk)
    assert found["partial"] == ["Quokka"]
    assert list(column(found, "best_rank").items()) == [("Narwhal", 1), ("Axolotl", 2), ("Quokka", None)]
    best, *_ = signed_in("manager").get(study.page + "report/").context["findings"]
    assert best.answer == "Narwhal"

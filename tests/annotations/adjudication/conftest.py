import pytest

from tests.annotations.adjudication.helpers import MAJOR, MINOR, Desk
from tests.annotations.sessions.helpers import SYSTEMS, Rater, label


@pytest.fixture
def desk(start, signed_in):
    """Two examples. On each, rater1 marks a major and a minor error (penalty 6), and the manager the minor one (1)."""
    team = ["rater1", "manager", "rater3"]
    study = start(systems=SYSTEMS[:1], overlap=2, slice="index=0&index=1", blind=False, annotators=team)
    for rater, marks in ((study.first, [MAJOR, MINOR]), (Rater(study.lead, study.url), [MINOR])):
        for _ in range(2):
            assert rater.save(rater.held()[0], [label(**each) for each in marks], submit=True).status_code == 200
    return Desk(study, signed_in("manager"))

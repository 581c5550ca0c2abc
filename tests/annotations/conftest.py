import pytest

from evalhub.accounts.models import User
from tests.annotations.sessions.helpers import RATERS, SYSTEMS, Rater, Study, numbered_set


@pytest.fixture
def numbered(store):
    """/tasks/mt/numbered/: six examples of three systems."""
    return store(numbered_set(), score=False)


@pytest.fixture
def raters(people, api):
    """By name, REST clients of people who have no role yet."""
    people.update({name: User.objects.create_user(name) for name in RATERS})
    return {name: api(name) for name in RATERS}


@pytest.fixture
def start(numbered, api, raters):
    """`start(**changes)` makes a session over REST, as the manager."""

    def make(**changes):
        setup = {"name": "Study", "task": "mt", "set": "numbered", "systems": list(SYSTEMS), "taxonomy": "mqm"}
        lead = api("manager")
        response = lead.post("/api/v1/sessions/", {**setup, "annotators": list(RATERS), **changes}, format="json")
        assert response.status_code == 201, response.content
        url = f"/api/v1/sessions/{response.json()['id']}/"
        return Study(response.json(), url, lead, *(Rater(raters[name], url) for name in RATERS))

    return make

import pytest

from evalhub.benchmarks import tasks
from tests.fixtures.oie import news


@pytest.fixture
def task(db):
    return tasks.create_task(name="ie", kind="oie", creator=None)


@pytest.fixture
def eval_set(store):
    return store(news())


@pytest.fixture
def call(api, eval_set):
    """`call("post", "relations/", {...})` under the set's route, as its manager unless `who` says otherwise."""

    def make(method, path, data=None, who="manager", status=None):
        send = getattr(api(who), method)
        url = f"/api/v1/tasks/ie/sets/{path.removeprefix('/') if path.startswith('/') else 'news/' + path}"
        response = send(url) if method == "get" else send(url, data, format="json")
        assert response.status_code == status if status else response.status_code < 300, response.content
        if response.streaming:
            return b"".join(response.streaming_content)
        return response.json() if "json" in response.get("Content-Type", "") else response.content

    return make


@pytest.fixture
def relation(call):
    """The gold relation with this predicate."""
    return lambda predicate: next(
        each for each in call("get", "relations/")["results"] if each["predicate"]["text"] == predicate
    )

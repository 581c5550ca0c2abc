"""Requests made up from the API's own schema, valid and invalid, never end in a server error."""

import pytest
import schemathesis
from django.core import signals
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections, transaction
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from evalhub.accounts.services import create_token
from evalhub.benchmarks import tasks
from tests.annotations.helpers import add
from tests.fixtures.oie import news
from tests.fixtures.tiers import cases


@pytest.fixture
def application(existing):
    """Django would close the connection that holds the test's transaction."""
    for signal in (signals.request_started, signals.request_finished):
        signal.disconnect(close_old_connections)
    yield get_wsgi_application()
    for signal in (signals.request_started, signals.request_finished):
        signal.connect(close_old_connections)


@pytest.fixture
def existing(eval_set, store, api):
    """`existing(path)` gives path parameters that lead to something, so that requests get past the 404."""
    tuples = store(news(), into=tasks.create_task(name="ie", kind="oie", creator=None))
    admin = api("admin")
    body = {"task": "mt", "set": "ferry", "name": "s", "annotators": ["admin"]}
    session = admin.post("/api/v1/sessions/", body, format="json").json()["id"]
    assignment = admin.post(f"/api/v1/sessions/{session}/next/").json()["id"]
    usual = {"task": "mt", "set": "ferry", "index": 0, "place": 0, "slug": "mqm", "name": "admin"}
    usual |= {"id": session, "key": add(admin)["key"]}
    open_ie = {"task": "ie", "set": "news", "key": str(tuples.relations.first().key)}

    def values(path):
        is_oie = any(word in path for word in ("relations", "tuples", "files", "dashboard"))
        return usual | (open_ie if is_oie else {"id": assignment} if "assignments" in path else {})

    return values


@pytest.mark.database(exhaustive=True)
def test_no_request_ends_in_a_server_error(application, existing, people):
    schema = schemathesis.openapi.from_wsgi("/api/v1/schema/", application)
    headers = {"Authorization": f"Token {create_token(user=people['admin'])}"}
    statuses, failures = [], {}

    for operation in (result.ok() for result in schema.get_all_operations()):
        modes = (operation.as_strategy(generation_mode=mode) for mode in schemathesis.GenerationMode)

        @settings(max_examples=cases(6), phases=[Phase.generate], suppress_health_check=list(HealthCheck))
        @given(case=st.one_of(*modes), lost=st.sampled_from([False, False, False, True]))
        def send(case, lost):
            if case.path_parameters and not lost:
                case.path_parameters = {name: existing(case.path)[name] for name in case.path_parameters}
            with transaction.atomic():
                status = case.call(headers=headers).status_code
                transaction.set_rollback(True)
            statuses.append(status)
            if status >= 500:
                failures[case.operation.label] = (case.path_parameters, case.query, case.body)

        send()

    assert failures == {}
    assert sum(status < 300 for status in statuses) > len(statuses) / 10

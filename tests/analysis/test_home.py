"""The home page starts a newcomer off, and stays out of the way of everybody else."""

import pytest
from django.test import Client

from evalhub.benchmarks import tasks
from evalhub.benchmarks.models import Task
from evalhub.demo import loading
from evalhub.demo.harness_logs import LANGUAGE_MODEL_DEMO
from tests.fixtures.files import flat_set
from tests.fixtures.tabs import Tab

OWN_DATA = "Bring your own data"


@pytest.fixture
def demo(store):
    """As release 0.1.0 stored a demo: without a description."""
    task = tasks.create_task(
        name="Demo: language models", slug="demo-llm", kind="generation", public=True, creator=None
    )
    store({path.replace("ferry/", "coding/"): text for path, text in flat_set().items()}, into=task, score=False)
    return task


def test_an_empty_site_says_how_to_bring_data(db):
    text = Tab(Client(), "/").text
    assert all(
        words in text for words in ("Sign in to upload", "evalhub import", 'Client("http://testserver"', "--demo")
    )


@pytest.mark.parametrize(("name", "button"), [("anonymous", "Sign in to upload"), ("outsider", "Upload a set")])
def test_a_newcomer_sees_what_each_demo_shows(demo, signed_in, name, button):
    home = Tab(signed_in(name), "/")
    assert not home.page.select("main details")
    assert LANGUAGE_MODEL_DEMO.summary in home.text
    assert home.page.select_one(".highlight")["href"] == "/tasks/demo-llm/coding/compare/"
    assert home.page.select_one(".ways .button").text == button


def test_a_team_has_its_tasks_first_and_the_rest_folded(demo, signed_in):
    page = Tab(signed_in("manager"), "/").page
    assert [each.text for each in page.select(".content > .card h2")] == ["mt"]
    assert [each.text for each in page.select("details:not([open]) h2")] == ["Look around a demo", OWN_DATA]


@pytest.mark.parametrize("public", [True, False])
def test_a_visitor_to_a_site_in_use_is_not_told_to_bring_data(task, public):
    Task.objects.update(public=public)
    assert OWN_DATA not in Tab(Client(), "/").text


def test_a_renamed_demo_is_an_ordinary_task(demo):
    Task.objects.filter(pk=demo.pk).update(name="Ours")
    assert [each.text for each in Tab(Client(), "/").page.select("main h2")] == ["Ours"]


@pytest.mark.parametrize(("stored", "expected"), [("", LANGUAGE_MODEL_DEMO.summary), ("Our notes.", "Our notes.")])
def test_a_stored_demo_gets_a_description_if_it_has_none(demo, monkeypatch, stored, expected):
    monkeypatch.setattr(loading, "demos", lambda: {"llm": LANGUAGE_MODEL_DEMO})
    Task.objects.update(description=stored)
    loading.load_demo()
    assert Task.objects.get(pk=demo.pk).description == expected

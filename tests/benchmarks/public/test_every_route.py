"""Each role tries each route of a public benchmark, in which all that is secret carries a word of its own."""

import json
import re
import zipfile
from dataclasses import dataclass
from io import BytesIO
from urllib.parse import urlencode
from uuid import uuid4

import pytest
from django.contrib import admin
from django.db import transaction
from django.urls import reverse

from annotations.labels.outputs import get_output
from annotations.labels.services import Draft
from annotations.labels.standing_session import label_output
from annotations.labels.targets import Place
from annotations.models import ErrorLabel
from annotations.sessions.services import create_session
from evalhub.accounts.models import Token
from evalhub.accounts.services import create_token
from evalhub.benchmarks.models import EvalSet, Job, Score, System, Task
from tests.benchmarks.public.routes import AUDIENCE, OUTSIDERS, served
from tests.fixtures import correction, files, interactive, media, oie, ranking
from tests.fixtures.tiers import exhaustive, share

GOLD, UNPUBLISHED = "zebrafinch", "Pangolin"
_REFUSED = (401, 403, 404, 405)


def _dialogs():
    gold = ranking.dialogs()
    gold["data"]["answers"] = [f"{GOLD} {number}" for number in range(4)]
    return gold


_TYPED = ["a tset here", "all is fine"]
_LOG = interactive.segment(1, f"the {GOLD} sleeps", unadapted=["the cat"], adapted=[f"the {GOLD} sleeps"])
SETS = {
    "generation": media.media_set()
    | files.flat_set(ref_A=[f"{text} {GOLD} 12" for text in files.REFERENCES], tag_topic=[GOLD] * 4),
    "oie": oie.news([*oie.GOLD, (oie.LEFT, "left", "Cy", f"the {GOLD}")]),
    "sec": correction.benchmark("sec/notes", _TYPED, [f"a {GOLD} here", "all is fine"], idle=_TYPED, lazy=_TYPED),
    "ranking": ranking.folder(gold=_dialogs()),
    "interactive": {"log/events.jsonl": interactive.as_jsonl(_LOG)},
}
OTHER_KINDS = [kind for kind in SETS if kind != "generation"]


@dataclass
class Benchmark:
    eval_set: EvalSet
    values: dict
    assignment: int
    queries: list

    def address(self, route, name):
        values = {**self.values, "token_id": Token.objects.filter(user__username=name).values_list("pk").first()}
        values["token_id"] = values["token_id"][0] if values["token_id"] else 0
        values["id"] = self.assignment if "assignments/" in route else values["job_id" if "jobs/" in route else "id"]
        if "relations/" in route and (relation := self.eval_set.relations.last()):
            values["key"] = relation.key
        return "/" + re.sub(r"<(\w+)>", lambda found: str(values[found[1]]), route)


@pytest.fixture
def benchmark(kind, task, people, store, api, settings, tmp_path):
    """The submitter owns a published system, and the manager an unpublished one. The annotator is rating."""
    settings.SIGN_UP, settings.MEDIA_ROOT = True, tmp_path
    Task.objects.update(kind=kind, public=True)
    task.refresh_from_db()
    eval_set = store(SETS[kind])
    published, unpublished = task.systems.all()
    System.objects.filter(pk=published.pk).update(owner=people["submitter"])
    System.objects.filter(pk=unpublished.pk).update(name=UNPUBLISHED, published=False, owner=people["manager"])
    for user in filter(None, people.values()):
        create_token(user=user)

    for system in (published.name, UNPUBLISHED):
        prediction = get_output(people["manager"], eval_set, system, 0)
        draft = Draft(Place(ErrorLabel.Target.MISSING), severity="major", comment=GOLD, key=uuid4())
        label, _ = label_output(user=people["manager"], prediction=prediction, draft=draft)
    session = create_session(
        eval_set=eval_set,
        creator=people["manager"],
        name="Study",
        systems=[published.name],
        annotators=[people["annotator"]],
        options={"reference": True},
        suggestions=True,
        blind=False,
        invite=True,
    )
    EvalSet.objects.update(hidden_references=True)
    rater = api("annotator")
    held = rater.post(f"/api/v1/sessions/{session.pk}/items/").json().get("items", [{"id": 0}])
    if held[0]["id"]:
        first = f"/api/v1/assignments/{held[0]['id']}/"
        assert (
            rater.post(first + "labels/", {"target": "missing", "severity": "major"}, format="json").status_code == 201
        )
        assert rater.post(first + "submit/").status_code == 200

    # What a metric says in a warning or an error may quote a reference.
    Score.objects.update(warnings=[GOLD])
    failed = Score.objects.filter(run__system=published).last()
    job = Job.objects.get(run=failed.run, action="score", params__metric=failed.name)
    Job.objects.filter(pk=job.pk).update(state="failed", reason=GOLD)
    failed.delete()

    values = {"task": "mt", "set": eval_set.slug, "eval_set": eval_set.slug, "index": 0, "place": 0, "slug": "mqm"}
    values |= {"id": session.pk, "token": session.invite_token, "name": "annotator", "key": label.key}
    values |= {"job_id": job.pk, "system_id": published.pk, "membership_id": task.memberships.last().pk}
    both = {"t": "mt", "a": published.name, "b": published.name}
    asks = [{}, *({"format": name} for name in ("csv", "jsonl", "latex", "mqm", "brat", "ratings", "evalhub"))]
    asks += [{"systems": "nobody"}, {"tag": "none"}]
    return Benchmark(eval_set, values, held[-1]["id"], ["?" + urlencode(both | ask) for ask in asks])


def text_of(response):
    content = b"".join(response.streaming_content) if response.streaming else response.content
    if zipfile.is_zipfile(BytesIO(content)):
        with zipfile.ZipFile(BytesIO(content)) as archive:
            content = b"".join(name.encode() + archive.read(name) for name in archive.namelist())
    return f"{content.decode(errors='replace')} {response.headers}".lower()


def got_through(response):
    return response.status_code not in _REFUSED and "/login/" not in response.get("Location", "")


def answers(client, address, queries):
    """Each method, and where reading is allowed each query too. Nothing that a request writes is kept."""
    methods = ("GET", "POST", "PATCH", "PUT", "DELETE") if address.startswith("/api/") else ("GET", "POST")
    cookies = dict(client.cookies)
    offered = ", ".join(methods)
    for method in methods:
        if method not in offered:
            continue
        for query in queries if method == "GET" else queries[:1]:
            with transaction.atomic():
                response = client.generic(method, address + query, json.dumps({}), "application/json")
                text = text_of(response)
                transaction.set_rollback(True)
            assert response.status_code < 500, (method, address, query)
            offered = response.get("Allow", offered)
            client.cookies.update(cookies)
            yield response, text
            if query == queries[0] and response.status_code != 200:
                break


def walk(benchmark, signed_in, names, routes, *, every_query=True):
    """By route: who got through, who saw each secret, and who was told that they may not."""
    through, seen, refused = {}, {GOLD: {}, UNPUBLISHED: {}}, {}
    for name in names:
        client = signed_in(name)
        for route in routes:
            varied = every_query and re.search("<(eval_)?set>|<id>|scores/|dashboard/", route)
            for response, text in answers(
                client, benchmark.address(route, name), benchmark.queries[: None if varied else 1]
            ):
                if got_through(response):
                    through.setdefault(route, set()).add(name)
                elif response.status_code not in (404, 405):
                    refused.setdefault(route, set()).add(name)
                for secret, where in seen.items():
                    if secret.lower() in text:
                        where.setdefault(route, set()).add(name)
    return through, seen, refused


# The others draw nothing that depends on the kind of task.
OF_A_TASK = [route for route in AUDIENCE if "<task>" in route or "<id>" in route or route in ("", "jobs/")]


def test_every_route_is_known():
    assert sorted(served()) == sorted(AUDIENCE)


@pytest.mark.parametrize("kind", ["generation"])
def test_each_role_gets_through_its_own_routes_and_sees_no_secret(benchmark, signed_in):
    through, seen, _ = walk(benchmark, signed_in, OUTSIDERS, AUDIENCE)
    assert seen == {GOLD: {}, UNPUBLISHED: {}}
    # This set is not Open IE, so these answer 404 to all.
    idle = {route for route in AUDIENCE if route.endswith("dashboard/")}
    expected = {route: set() if route in idle else names for route, names in AUDIENCE.items()}
    assert {route: odd for route, names in expected.items() if (odd := names ^ through.get(route, set()))} == {}


@pytest.mark.parametrize("kind", share(OTHER_KINDS, one_in=4))
def test_the_other_kinds_show_no_secret_either(kind, benchmark, signed_in):
    benchmark.queries[1:] = share(benchmark.queries[1:], one_in=3, name=lambda query: kind + query)
    through, seen, _ = walk(benchmark, signed_in, ["submitter", "annotator"], OF_A_TASK)
    assert seen == {GOLD: {}, UNPUBLISHED: {}}
    assert {route: names - AUDIENCE[route] for route, names in through.items() if names - AUDIENCE[route]} == {}
    assert ("api/v1/assignments/<id>/draft/" in through) == benchmark.eval_set.task.get_kind().gold_apart


@pytest.mark.parametrize("kind", ["generation", *map(exhaustive, OTHER_KINDS)])
def test_managers_are_refused_nothing_and_the_walk_finds_the_secrets_there(kind, benchmark, signed_in):
    names, routes = (["manager", "admin"], AUDIENCE) if kind == "generation" else (["manager"], OF_A_TASK)
    _, seen, refused = walk(benchmark, signed_in, names, routes, every_query=False)
    assert refused == ({"admin/": {"manager"}} if kind == "generation" else {})
    for secret in (GOLD, UNPUBLISHED):
        assert seen[secret]["tasks/<task>/<eval_set>/examples/"] == set(names)


@pytest.mark.parametrize("kind", ["generation", *map(exhaustive, OTHER_KINDS)])
def test_an_unpublished_system_stays_private_where_the_references_are_open(benchmark, signed_in):
    EvalSet.objects.update(hidden_references=False)
    benchmark.queries[:] = [query for query in benchmark.queries if not re.search("latex|ratings|tag=", query)]
    _, seen, _ = walk(benchmark, signed_in, ["submitter"], OF_A_TASK)
    assert seen[UNPUBLISHED] == {}
    assert "tasks/<task>/<eval_set>/examples/" in seen[GOLD]


def test_no_page_of_the_admin_opens_for_a_manager(signed_in):
    manager = signed_in("manager")
    for model in admin.site._registry:
        address = reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist")
        assert not got_through(manager.get(address)), address

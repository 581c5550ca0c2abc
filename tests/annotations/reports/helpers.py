import pytest

from annotations.models import AnnotationSession, Assignment
from evalhub.benchmarks import tasks
from tests.annotations.sessions.helpers import example_of, system_of
from tests.fixtures.files import uploaded
from tests.fixtures.replay import write_once


def report(client, session, **query):
    response = client.get(f"/api/v1/sessions/{session}/report/", query)
    assert response.status_code == 200, response.content
    return response.json()


def export(client, session, file_format):
    response = client.get(f"/api/v1/sessions/{session}/labels/", {"format": file_format})
    assert response.status_code == 200, response.content
    return b"".join(response.streaming_content)


def upload(client, content, name="ratings.tsv", **fields):
    """Into a task of its own, so the client is the admin's."""
    task = tasks.create_task(name=f"copy{AnnotationSession.objects.count()}", kind="generation", creator=None)
    return client.post(f"/api/v1/tasks/{task.slug}/sets/", {"file": uploaded(name, content), **fields})


def imported(client, content, name="ratings.tsv", **fields):
    """The id of the session that the file becomes."""
    response = upload(client, content, name, **fields)
    assert response.status_code == 201, response.content
    return AnnotationSession.objects.latest("pk").pk


def mark(rater, item, start=0, end=1, severity="major", classes=("mistranslation",), **more):
    label = {"start": start, "end": end, "severity": severity, "classes": list(classes), **more}
    given = {name: value for name, value in label.items() if value is not None}
    response = rater.client.post(f"/api/v1/assignments/{item['id']}/labels/", given, format="json")
    assert response.status_code == 201, response.content


def work(rater, judge, count=1000):
    """`judge(rater, item)` may add labels, and returns the response."""
    if judge in (strict, lenient):
        write_once((judge, count, *_situation(rater)), lambda: _work(rater, judge, count))
    else:
        _work(rater, judge, count)


def _situation(rater):
    """All that decides what the rater is given."""
    user = rater.client.get(rater.url).wsgi_request.user
    sessions = AnnotationSession.objects.order_by("pk").values_list(
        "protocol", "options", "taxonomy", "overlap", "blind", "suggestions", "check_share", "positions", "runs__digest"
    )
    return user.pk, rater.url, list(sessions), list(Assignment.objects.order_by("pk").values_list("rater", "state"))


def _work(rater, judge, count):
    while count and (item := rater.next()):
        response = rater.submit(item, response=judge(rater, item) or {})
        assert response.status_code == 200, response.content
        count -= 1


def strict(rater, item):
    """Quokka has no error, Narwhal a minor one, and Axolotl a major one on odd examples and two on even ones."""
    system, example = system_of(item["text"]), example_of(item["text"])
    if system == 1:
        mark(rater, item, 4, 6, "minor", ["grammar"])
    if system == 2:
        mark(rater, item, 4, 6)
        if example % 2 == 0:
            mark(rater, item, None, None, classes=["omission"], target="missing", comment="=lacks\tthe “verb”")


def lenient(rater, item):
    """Only Axolotl has an error: a minor one, over the place that `strict` marks and three more characters."""
    if system_of(item["text"]) == 2:
        mark(rater, item, 4, 9, "minor", ["grammar"])


def column(found, name):
    return {system: figures[name] for system, figures in found["systems"].items()}


def flat(value, path=""):
    """Nested JSON as {path: value}, which `pytest.approx` can compare."""
    if not isinstance(value, dict | list):
        return {path: value}
    entries = value.items() if isinstance(value, dict) else enumerate(value)
    return {name: leaf for key, part in entries for name, leaf in flat(part, f"{path}/{key}").items()}


def assert_same_report(copy, original):
    """An imported rater whose name a real account has gets a prefix."""

    def figures(found):
        errors = {each.pop("name"): each for each in map(dict, found["errors"].values())}
        raters = {name.removeprefix("imported:"): own for name, own in found["raters"].items() if own["ratings"]}
        parts = ("protocol", "ratings", "items", "adjudicated", "systems", "pairs", "agreement")
        leaves = flat({**{part: found[part] for part in parts}, "errors": errors, "raters": raters})
        return {path: leaf.removeprefix("imported:") if type(leaf) is str else leaf for path, leaf in leaves.items()}

    assert figures(copy) == pytest.approx(figures(original))

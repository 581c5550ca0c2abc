from urllib.parse import parse_qsl, urlsplit

import pytest

from evalhub.benchmarks.models import EvalSet
from tests.fixtures.files import GOOD, flat_set, uploaded, zipped


def test_a_bookmark_keeps_all_its_parameters(eval_set, signed_in):
    response = signed_in("viewer").get("/view?t=ferry&m=good,poor&q=a+%26+b&p_sz=25&p_no=2&s=6&s_metric=chrf")
    address = urlsplit(response["Location"])
    assert address.path == "/tasks/mt/ferry/examples/"
    expected = {"systems": "good,poor", "q": "a & b", "in": "sources", "page_size": "25", "page": "2", "sort": "chrf"}
    assert dict(parse_qsl(address.query)) == expected


@pytest.mark.parametrize(
    ("sorting", "order"),
    [("", [0, 1, 2, 3]), (2, [2, 0, 1, 3]), (3, [1, 0, 3, 2]), (4, [3, 0, 2, 1]), (5, [1, 0, 3, 2]), (6, [2, 3, 0, 1])],
)
def test_each_sorting_number_gives_its_order(eval_set, api, sorting, order):
    response = api("viewer").get(f"/page_data?t=ferry&m=poor&q=&p_sz=&p_no=&s={sorting}&s_metric=chrf", follow=True)
    assert [example["index"] for example in response.json()["results"]] == order


def test_scores_stats_and_ngrams_answer_json(eval_set, api):
    assert list(api("viewer").get("/scores?t=ferry&m=good", follow=True).json()["systems"]) == ["good"]
    for route in ("stats", "ngrams"):
        response = api("viewer").get(f"/{route}?t=ferry", follow=True)
        assert response.redirect_chain == [(f"/api/v1/tasks/mt/sets/ferry/{route}/", 302)]
        assert (response.status_code, response["Content-Type"]) == (200, "application/json")


def test_a_bookmark_tells_nothing_of_a_private_task(eval_set, signed_in, api):
    assert signed_in("anonymous").get("/view?t=ferry")["Location"] == "/accounts/login/?next=/view%3Ft%3Dferry"
    assert signed_in("outsider").get("/view?t=ferry").status_code == 404
    assert api("anonymous").get("/scores?t=ferry").status_code == 401


@pytest.mark.parametrize(("query", "status"), [("", 400), ("t=ferry&s=7", 400), ("t=none", 404), ("t=a%00", 404)])
def test_a_bad_bookmark_is_refused(eval_set, signed_in, query, status):
    assert signed_in("viewer").get(f"/view?{query}").status_code == status


def test_an_uploaded_zip_makes_a_task_of_each_folder(api):
    def upload(name, files):
        return api(name).post("/upload", {"file1": uploaded("data.zip", zipped(files))}).status_code

    assert upload("anonymous", flat_set()) == 401
    assert upload("admin", flat_set() | flat_set("train")) == 303
    assert upload("outsider", flat_set(pred_poor=GOOD)) == 403
    assert [(each.task.slug, each.runs.count()) for each in EvalSet.objects.live()] == [("ferry", 2), ("train", 2)]

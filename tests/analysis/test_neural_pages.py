import re

from evalhub.benchmarks.models import Job
from evalhub.presentation.similarity import Piece, pieces
from scoring.neural.token_similarity import Token
from tests.fixtures.files import flat_set


def test_pieces_are_the_whole_text_even_where_tokens_share_a_character():
    tokens = [Token(1, 2, 40, None), Token(1, 2, 99, None), Token(3, 6, 80, (2, 5))]
    assert pieces(" 😀 cat cut", tokens, "a dog", floor=60) == [
        Piece(" "),
        Piece("😀", 40, "", 1),
        Piece(" "),
        Piece("cat", 80, "dog", 0.5),
        Piece(" cut"),
    ]


def test_a_set_without_bert_score_does_not_offer_it(eval_set, signed_in):
    assert "Token similarity" not in signed_in("viewer").get("/tasks/mt/ferry/examples/?similarity=1").text


def test_a_slow_job_shows_its_progress_without_redrawing_the_page(store, signed_in):
    store(flat_set(), score=False, metrics=("bert_score",))
    viewer = signed_in("viewer")
    page = viewer.get("/tasks/mt/ferry/examples/?similarity=1")
    headers = {"X-Progress": page.context["progress"], "HX-Trigger": "scoring"}
    assert "not scored yet" in page.text
    assert viewer.get("/tasks/mt/ferry/examples/", headers=headers).status_code == 204

    Job.objects.filter(title="BERTScore for good").update(state=Job.State.RUNNING, progress=0.4)
    line = viewer.get("/tasks/mt/ferry/examples/", headers=headers)

    assert (line["HX-Retarget"], "BERTScore for good</bdi>: 40%" in line.text) == ("#under-way", True)


def test_an_unavailable_metric_is_explained_once_and_retried_for_all_systems(store, signed_in, monkeypatch):
    monkeypatch.delenv("EVALHUB_LASER", raising=False)
    store(flat_set(), metrics=("laser", "bleu"))
    manager = signed_in("manager")
    page = manager.get("/tasks/mt/ferry/").text
    assert (page.count("set EVALHUB_LASER"), "LASER for good and 1 more failed" in page) == (1, True)

    address, others = re.search(r'action="(/jobs/\d+/retry/)".*?name="with" value="(.*?)"', page, re.S).groups()
    manager.post(address, {"with": others})

    assert list(Job.objects.unfinished().values_list("queue", flat=True)) == ["neural", "neural"]

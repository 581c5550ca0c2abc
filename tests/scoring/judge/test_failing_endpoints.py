"""Each way in which an endpoint fails, in the words of the servers that do so."""

import threading
import time
from collections import Counter
from email.utils import formatdate

import pytest

from scoring.execution.progress import listening
from scoring.judge import dispatch, pace
from scoring.judge.asking import Budget, Stopped
from scoring.judge.dialect import Dialect
from scoring.judge.endpoint import configured_endpoint
from scoring.judge.error_responses import read_error
from scoring.judge.questions import Cost
from tests.fixtures.judge import Response, completion, error, running
from tests.scoring.judge.asked import asker, its_number, number_of, numbered, question, scores


@pytest.fixture(autouse=True)
def short_pauses(monkeypatch):
    monkeypatch.setattr(dispatch, "RETRY_PAUSES_SECONDS", (0, 0, 0))
    monkeypatch.setattr(pace, "FIRST_PAUSE_SECONDS", 0.001)


def failing_the_second(response):
    return lambda request: response if number_of(request) == 1 else its_number(request)


@pytest.mark.parametrize(
    "content",
    ['```json\n{"score": 5, "extra": 1}\n```', [{"type": "thinking"}, {"type": "text", "text": '{"score": 5}'}]],
)
def test_a_server_may_ignore_the_format(judge, content):
    judge.answer = lambda request: completion(content)

    assert scores(asker().ask(numbered(1))) == [5]


def test_characters_that_cannot_be_sent_or_stored_do_no_harm(judge):
    judge.answer = lambda request: {"score": 5, "reason": "a\0b\ud83d"}

    assert asker().ask([question("half \ud83d")])[0].content["reason"] == "ab?"


@pytest.mark.parametrize(
    ("response", "cause", "is_paid"),
    [
        (completion(None, refusal="I cannot help with that."), "refused: I cannot help", True),
        (completion(None, "content_filter"), "content filter", True),
        (completion('{"score": 80}', "length"), "cut off", True),
        (completion(None), "empty", True),
        (completion("Quite good."), "not JSON", True),
        (Response({"choices": [], "usage": {"total_tokens": 9}}), "not a chat completion", True),
        (Response({"choices": [None]}), "not a chat completion", False),
        (Response(b""), "not a chat completion", False),
        (Response(b"<html>\xff", headers={"Content-Type": "text/html"}), "not a chat completion", False),
        (error(400, "The response was filtered.", code="content_filter"), "content filter", False),
        (error(400, "Too much.", code="context_length_exceeded"), "too long", False),
        (error(500, "the request exceeds the available context size"), "too long", False),
        (error(429, "Request too large for m on tokens per min (TPM)."), "too long", False),
        (Response({"detail": "The prompt has 9547 tokens, but the model takes at most 8192"}, 400), "too long", False),
        (Response(b"<html>", 413), "too long", False),
        (error(200, "prompt is too long: 9000 tokens", code=400), "too long", False),
        (error(400, "Something odd."), "status 400: Something odd", False),
        (Response({"detail": [{"loc": ["body"], "msg": "Odd", "input": "temperature"}]}, 422), "body: Odd", False),
    ],
)
def test_a_failure_stays_with_its_question_and_is_cached_if_it_was_paid_for(judge, response, cause, is_paid):
    judge.answer, asking = failing_the_second(response), asker()

    replies = asking.ask(numbered(2))

    assert scores(replies) == [0, None]
    assert cause in replies[1].failure
    assert len(judge.requests) == 2
    assert asking.estimate(numbered(2)).requests == (0 if is_paid else 1)


def test_parameters_that_the_server_rejects_are_given_up_once_for_all_requests(judge):
    def answer(request):
        if request["response_format"]["type"] == "json_schema":
            together.wait()
            return error(400, "'response_format' of type 'json_schema' is not supported with this model.")
        if "max_tokens" in request:
            return error(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
        if "temperature" in request:
            return error(400, "Only the default (1) value is supported.", param="temperature")
        return its_number(request)

    judge.answer, together, asking = answer, threading.Barrier(16, timeout=20), asker()
    asking.budget = Budget(requests=17)
    assert scores(asking.ask(numbered(16))) == list(range(16))
    judge.requests.clear()

    asking.ask(numbered(17))

    [request] = judge.requests
    assert (request["response_format"], request["max_completion_tokens"]) == ({"type": "json_object"}, 4096)
    assert '"score": {"type": "number"}' in request["messages"][0]["content"]


def test_a_server_may_take_no_optional_parameter(judge):
    def answer(request):
        unknown = sorted(request.keys() - {"model", "messages"})
        return Response({"detail": f"Unexpected fields in the request: {unknown}"}, 422) if unknown else {"score": 5}

    judge.answer = answer

    assert scores(asker().ask(numbered(2))) == [5, 5]


def test_a_text_that_fits_only_without_the_limit_on_the_reply_goes_without_it(judge):
    no_room = error(
        400, "The maximum context length is 4096. You requested 4396 (300 in the messages, 4096 in the completion)."
    )
    judge.answer = lambda request: no_room if "max_tokens" in request and number_of(request) == 0 else {"score": 5}

    assert scores(asker(requests_at_once=1).ask(numbered(2))) == [5, 5]
    assert ["max_tokens" in request for request in judge.requests] == [True, False, True]


@pytest.mark.parametrize(
    ("response", "advice"),
    [
        (error(429, "You exceeded your current quota.", type="insufficient_quota"), "quota.*EVALHUB_JUDGE_KEY"),
        (error(402, "Pay first."), "quota"),
        (error(401, "No."), "Check EVALHUB_JUDGE_KEY"),
        (Response([{"error": {"message": "API key not valid."}}], 400), "Check EVALHUB_JUDGE_KEY"),
        (error(403, "Not in this region."), "region.*EVALHUB_JUDGE_KEY"),
        (error(404, "The model `m` does not exist."), "Check EVALHUB_JUDGE_MODEL"),
        (Response({"error": "model 'm' not found, try pulling it first"}, 404), "Check EVALHUB_JUDGE_MODEL"),
        (Response({"detail": "Not Found"}, 404), "Check EVALHUB_JUDGE_URL"),
        (error(429, "Requests per day.", {"Retry-After": 7200}), "wait 120 minutes"),
    ],
)
def test_a_fault_of_the_set_up_stops_at_once_and_says_what_to_mend(judge, response, advice):
    judge.answer, asking = (lambda request: response), asker(requests_at_once=2)

    with pytest.raises(Stopped, match=advice):
        asking.ask(numbered(100))

    assert len(judge.requests) == 2
    assert (asking.cache.answers, asking.budget.spent) == ({}, Cost())


def test_a_server_that_is_gone_stops_the_run(judge):
    with running() as gone:
        pass

    with pytest.raises(Stopped, match=r"cannot be reached.*EVALHUB_JUDGE_URL"):
        asker(url=gone.url).ask(numbered(100))


def test_a_server_error_is_retried_three_times(judge):
    tries = Counter()

    def answer(request):
        tries[number := number_of(request)] += 1
        return error(503, "Overloaded.") if tries[number] <= number else its_number(request)

    judge.answer, asking = answer, asker()
    replies = asking.ask(numbered(5))

    assert scores(replies) == [0, 1, 2, 3, None]
    assert replies[4].failure == "The endpoint failed (status 503: Overloaded)."
    assert tries[4] == 4
    assert asking.estimate(numbered(5)).requests == 1


def test_a_connection_that_breaks_off_is_retried(judge):
    judge.answer = failing_the_second(Response(b"{", headers={"Content-Length": 100}))

    assert "broke off" in asker().ask(numbered(2))[1].failure
    assert len(judge.requests) == 5


def test_a_request_that_times_out_is_retried_and_counts_as_spent(judge):
    first, ended = asker(), threading.Event()
    first.ask(numbered(1))
    judge.answer, asking = (lambda request: {"score": ended.wait(20)}), asker(first.cache, timeout_seconds=0.02)

    replies = asking.ask(numbered(2))
    ended.set()

    assert "EVALHUB_JUDGE_TIMEOUT_SECONDS" in replies[1].failure
    assert asking.budget.spent.requests == 4


@pytest.mark.parametrize("count", [2, 1000])
@pytest.mark.parametrize(
    ("response", "tries"), [(error(500, "Broken."), 4), (error(400, "Odd."), 1), (Response(b""), 1)]
)
def test_a_server_that_answers_nothing_stops_the_run(judge, monkeypatch, count, response, tries):
    monkeypatch.setattr(dispatch, "FAILURES_IN_A_ROW", 3)
    judge.answer = lambda request: response

    with pytest.raises(Stopped, match="answered no request"):
        asker(requests_at_once=1).ask(numbered(count))

    assert len(judge.requests) == min(count, 3) * tries


def test_a_server_that_breaks_down_stops_the_run_but_texts_that_it_refuses_do_not(judge, monkeypatch):
    monkeypatch.setattr(dispatch, "FAILURES_IN_A_ROW", 2)
    asking = asker(requests_at_once=1)
    asking.ask(numbered(1))

    judge.answer = lambda request: error(400, "Odd.")
    assert scores(asking.ask(numbered(4))) == [50, None, None, None]

    judge.answer = lambda request: error(502, "Down.")
    with pytest.raises(Stopped, match="stopped answering"):
        asking.ask(numbered(4))


def test_a_rate_limit_holds_back_all_requests_while_listeners_still_hear(judge):
    asking, limited, heard = asker(requests_at_once=2), threading.Event(), []
    slow_down = error(429, "Slow down.", {"Retry-After": 200})
    judge.answer = lambda request: {"score": limited.wait(20)} if number_of(request) else slow_down

    def listen(share):
        if asking.budget.spent.requests == 1:
            limited.set()
        heard.append(share)
        if heard.count(0.1) == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), listening(listen):
        asking.ask(numbered(10))

    assert len(judge.requests) == 2


def test_a_rate_limit_is_waited_out_and_costs_nothing(judge):
    def answer(request):
        arrivals.append(time.monotonic())
        return error(429, "Slow down.", {"Retry-After": 0.02}) if len(arrivals) <= 5 else {"score": 5}

    judge.answer, arrivals, asking = answer, [], asker()
    asking.budget = Budget(requests=1)

    assert scores(asking.ask(numbered(1))) == [5]
    assert arrivals[-1] - arrivals[0] >= 0.1


def test_a_rate_limit_that_never_ends_stops_the_run(judge, monkeypatch):
    monkeypatch.setattr(pace, "PATIENCE_SECONDS", 0.005)
    judge.answer = lambda request: error(429, "Slow down.")

    with pytest.raises(Stopped, match="stays at its rate limit"):
        asker().ask(numbered(3))


def test_retry_after_may_be_a_date_or_nonsense(judge, monkeypatch):
    monkeypatch.setattr(time, "time", lambda: 1_000_000)
    headers = [{"retry-after": text} for text in (formatdate(1_000_030, usegmt=True), "soon", "-4", "nan")]
    outcomes = [
        read_error(429, "", each, configured_endpoint(), Dialect()) for each in [*headers, {"retry-after-ms": "250"}]
    ]

    assert [outcome.retry_after for outcome in outcomes] == [30, 0, 0, 0, 0.25]


def test_fewer_requests_go_at_once_after_a_rate_limit_and_more_again_later(judge):
    pacing, sent_at = pace.Pace(configured_endpoint()), time.monotonic() - 1
    for _ in range(16):
        pacing.note_rate_limit(0, sent_at)
    assert pacing.at_once == 8

    for _ in range(200):
        pacing.note_answer()
    assert pacing.at_once == 16


def test_requests_per_minute_are_spread_evenly(judge):
    starts = []

    class Noting(Budget):
        def reserve(self, expected):
            starts.append(time.monotonic())

    asking = asker(requests_per_minute=1200)
    asking.budget = Noting()
    asking.ask(numbered(4))

    assert starts[-1] - starts[0] >= 3 * 0.05

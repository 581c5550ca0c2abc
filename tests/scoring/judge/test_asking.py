"""Requests go side by side, stay within the budget, and are paid for once."""

import subprocess
import sys
import threading

import pytest

from scoring.execution.progress import listening
from scoring.judge import dispatch
from scoring.judge.asking import Budget, Stopped
from scoring.judge.questions import Cost, estimated_tokens
from tests.fixtures.judge import completion, error
from tests.scoring.judge.asked import Memory, asker, its_number, number_of, numbered, question, scores


class Cancelled(Exception):
    pass


def test_a_repeated_question_is_sent_once_and_replies_keep_their_order(judge):
    judge.answer = its_number

    assert scores(asker().ask([question("1"), question("3"), question("1")])) == [1, 3, 1]
    assert len(judge.requests) == 2


def test_sixteen_requests_go_at_once_and_no_more(judge):
    together, asking, reserved = threading.Barrier(16, timeout=20), asker(), []
    judge.answer = lambda request: (together.wait(), its_number(request))[1]

    with listening(lambda share: reserved.append(asking.budget.spent.requests - len(asking.cache.answers))):
        assert scores(asking.ask(numbered(32))) == list(range(32))

    assert max(reserved) <= 16


def test_replies_are_cached_while_an_earlier_question_still_waits(judge):
    asking, others_are_cached = asker(), threading.Event()
    judge.answer = lambda request: {"score": number_of(request) > 0 or others_are_cached.wait(20)}

    with listening(lambda share: len(asking.cache.answers) == 4 and others_are_cached.set()):
        assert all(scores(asking.ask(numbered(5))))


def test_the_cache_holds_for_a_new_key_but_not_for_another_model_or_server(judge):
    cache = Memory()
    asker(cache).ask(numbered(2))

    assert asker(cache, key="another", url=f"{judge.url}/").estimate(numbered(2)) == Cost()
    assert asker(cache, model="another").estimate(numbered(2)).requests == 2
    assert asker(cache, url=judge.url.replace("/v1", "/other/v1")).estimate(numbered(2)).requests == 2
    assert asker(cache).estimate([question("0", temperature=1)]).requests == 1


def test_a_damaged_entry_of_the_cache_is_asked_again(judge):
    asking = asker()
    asking.ask(numbered(1))
    asking.cache.answers = dict.fromkeys(asking.cache.answers, '{"cont')

    assert scores(asking.ask(numbered(1))) == [50]


def test_unusable_replies_are_paid_for_again_only_on_request_and_once(judge):
    questions = [question(str(n), is_usable=lambda content: content["score"] <= 100) for n in range(3)]
    judge.answer = lambda request: [{"score": 7}, {"score": 700}, "No."][number_of(request)]
    first = asker()
    assert scores(first.ask(questions)) == scores(first.ask(questions)) == [7, 700, None]
    assert len(judge.requests) == 3

    judge.answer = lambda request: [{"score": 8}, {"score": 70}, "Still no."][number_of(request)]
    again = asker(first.cache)
    again.retry_failed = True

    assert again.estimate(questions).requests == 2
    assert scores(again.ask(questions)) == scores(again.ask(questions)) == scores(first.ask(questions)) == [7, 70, None]
    assert len(judge.requests) == 5


def test_a_cut_off_reply_is_asked_again_once_the_limit_is_higher(judge):
    cache = Memory()
    judge.answer = lambda request: {"score": 9} if request["max_tokens"] > 100 else completion("{", "length")

    assert [scores(asker(cache, reply_tokens=most).ask(numbered(1))) for most in (100, 100, 200)] == [
        [None],
        [None],
        [9],
    ]
    assert len(judge.requests) == 2


@pytest.mark.parametrize("interruption", [Cancelled, KeyboardInterrupt])
def test_an_interruption_keeps_the_replies_that_were_in_flight(judge, interruption):
    asking, interrupted, threads = asker(requests_at_once=4), threading.Event(), set()
    judge.answer = lambda request: {"score": interrupted.wait(20)}

    def interrupt(share):
        threads.add(threading.current_thread())
        interrupted.set()
        raise interruption

    with pytest.raises(interruption), listening(interrupt):
        asking.ask(numbered(50))

    assert len(judge.requests) == len(asking.cache.answers) == 4
    assert asking.budget.spent == Cost(4, 400)
    assert threads == {threading.current_thread()}


def test_a_cancelled_job_does_not_wait_long_for_a_silent_server(judge, monkeypatch):
    monkeypatch.setattr(dispatch, "GRACE_SECONDS", 0)
    asking, ended = asker(), threading.Event()
    judge.answer = lambda request: {"score": ended.wait(20)}

    def cancel(share):
        raise Cancelled

    with pytest.raises(Cancelled), listening(cancel):
        asking.ask(numbered(1))
    ended.set()

    assert not asking.cache.answers


def test_a_spent_quota_keeps_the_replies_that_were_in_flight(judge):
    asking, refused = asker(requests_at_once=4), threading.Event()
    no_quota = error(429, "You exceeded your current quota.", code="insufficient_quota")
    judge.answer = lambda request: {"score": refused.wait(20)} if number_of(request) else no_quota

    with (
        pytest.raises(Stopped, match="quota"),
        listening(lambda _: asking.budget.spent.requests == 3 and refused.set()),
    ):
        asking.ask(numbered(50))

    assert (len(judge.requests), len(asking.cache.answers)) == (4, 3)


def test_a_budget_of_requests_is_used_up_exactly_and_a_later_run_goes_on(judge):
    asking = asker()
    asking.budget = Budget(requests=5)

    with pytest.raises(Stopped, match="budget of 5 requests"):
        asking.ask(numbered(8))
    assert len(judge.requests) == 5

    assert scores(asker(asking.cache).ask(numbered(8))) == [50] * 8
    assert len(judge.requests) == 8


def test_tokens_count_as_the_server_reports_them(judge):
    """The stand-in reports 100 a request, which is less than is reserved."""
    asking = asker()
    asking.budget = Budget(tokens=500 + asking.estimate(numbered(1)).tokens)

    assert scores(asking.ask(numbered(6))) == [50] * 6
    assert asking.budget.spent == Cost(6, 600)


def test_a_budget_of_tokens_is_passed_by_no_more_than_was_in_flight(judge):
    costly = completion({"score": 1})
    costly.body["usage"] = {"prompt_tokens": 100, "completion_tokens": 4900}
    judge.answer = lambda request: costly
    asking = asker(requests_at_once=2)
    asking.budget = Budget(tokens=4000)

    with pytest.raises(Stopped, match="4,000 tokens"):
        asking.ask(numbered(20))

    assert asking.budget.spent == Cost(2, 10_000)


def test_the_estimate_counts_where_the_server_reports_no_usage(judge):
    silent = completion({"score": 1})
    del silent.body["usage"]
    judge.answer = lambda request: silent
    asking = asker()
    estimate = asking.estimate(numbered(3))
    assert not judge.requests

    asking.ask(numbered(3))

    assert asking.budget.spent == estimate


@pytest.mark.parametrize(("text", "tokens"), [("word" * 100, 100), ("да" * 100, 100), ("語" * 100, 100), ("", 0)])
def test_the_estimate_allows_for_the_script(text, tokens):
    assert estimated_tokens(text) == tokens


def test_openai_is_imported_only_to_send():
    code = "import sys, scoring.judge.asking; sys.exit('openai' in sys.modules)"

    assert subprocess.run([sys.executable, "-c", code]).returncode == 0

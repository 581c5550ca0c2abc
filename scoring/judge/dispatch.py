"""Keeps requests in flight until each question has a reply. Other threads do nothing but send."""

import random
from collections.abc import Callable, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import suppress
from dataclasses import dataclass, replace
from threading import Thread
from time import monotonic, sleep

from scoring.execution.progress import Tally
from scoring.judge import outcomes
from scoring.judge.budget import Budget, Stopped
from scoring.judge.dialect import Dialect
from scoring.judge.endpoint import MODEL, URL
from scoring.judge.outcomes import Outcome
from scoring.judge.pace import Pace
from scoring.judge.questions import Cost, Question, Reply
from scoring.judge.reply_cache import ReplyCache

RETRY_PAUSES_SECONDS = (0.5, 2, 5)
FAILURES_IN_A_ROW = 32
# How long Ctrl-C or a cancelled job waits for the replies that are being paid for.
GRACE_SECONDS = 15
_LONGEST_RETRY_PAUSE_SECONDS = 60
_PROGRESS_SECONDS = 0.2


@dataclass
class Habits:
    """What has been learnt about the server. It holds for all further questions."""

    pace: Pace
    dialect: Dialect = Dialect()  # noqa: RUF009
    has_answered: bool = False


@dataclass(eq=False)
class _Request:
    key: str
    question: Question
    expected: Cost
    failures: int = 0
    limits_reply: bool = True
    not_before: float = float("-inf")
    sent_at: float = 0
    sent_as: Dialect = Dialect()  # noqa: RUF009


class Dispatch:
    def __init__(
        self,
        due: Mapping[str, Question],
        send: Callable[[Question, Dialect], Outcome],
        cache: ReplyCache,
        budget: Budget,
        habits: Habits,
    ) -> None:
        self._send, self._cache, self._budget, self._habits = send, cache, budget, habits
        self._total = len(due)
        self._unsent = (_Request(key, question, question.expected_cost) for key, question in due.items())
        # Together these never hold more than may go at once, so a failing server sees few questions.
        self._waiting: list[_Request] = []
        self._in_flight: dict[Future[Outcome], _Request] = {}
        self._replies: dict[str, Reply] = {}
        self._failures_in_a_row = 0
        self._stop: Stopped | None = None

    def run(self) -> dict[str, Reply]:
        tally = Tally(self._total)
        try:
            while self._in_flight or not (self._stop or len(self._replies) == self._total):
                before = len(self._replies)
                self._start_requests()
                self._collect()
                tally.add(len(self._replies) - before)
        except BaseException:
            # The cache may be what failed, and the first exception is the one to report.
            with suppress(Exception):
                deadline = monotonic() + GRACE_SECONDS
                while self._in_flight and monotonic() < deadline:
                    self._collect()
            raise
        if self._stop:
            raise self._stop
        return self._replies

    def _start_requests(self) -> None:
        pace = self._habits.pace
        while not self._stop and len(self._in_flight) < pace.at_once and pace.next_start <= monotonic():
            if (request := self._next_request()) is None:
                return
            try:
                self._budget.reserve(request.expected)
            except Stopped as stop:
                # Requests in flight may cost less than was reserved for them.
                self._stop = None if self._in_flight else stop
                return
            self._waiting.remove(request)
            request.sent_at, request.sent_as = monotonic(), self._habits.dialect
            if not request.limits_reply:
                request.sent_as = replace(request.sent_as, token_limit="")
            pace.note_start()
            future: Future[Outcome] = Future()
            self._in_flight[future] = request
            # A pool's threads would keep the process alive after a second Ctrl-C.
            Thread(target=self._send_into, args=(future, request), daemon=True).start()

    def _next_request(self) -> _Request | None:
        for request in self._waiting:
            if request.not_before <= monotonic():
                return request
        has_room = len(self._waiting) + len(self._in_flight) < self._habits.pace.at_once
        if has_room and (fresh := next(self._unsent, None)):
            self._waiting.append(fresh)
            return fresh
        return None

    def _send_into(self, future: Future[Outcome], request: _Request) -> None:
        try:
            future.set_result(self._send(request.question, request.sent_as))
        except Exception as error:
            future.set_exception(error)

    def _collect(self) -> None:
        until_next_start = self._habits.pace.next_start - monotonic()
        seconds = until_next_start if 0 < until_next_start < _PROGRESS_SECONDS else _PROGRESS_SECONDS
        if not self._in_flight:
            sleep(0 if self._stop else seconds)
            return
        done = wait(self._in_flight, seconds, FIRST_COMPLETED).done
        ended = {self._in_flight[future].key: future.result() for future in done if not future.exception()}
        # They stay in flight until they are stored, so that Ctrl-C at this point loses none.
        if paid := {key: outcome for key, outcome in ended.items() if isinstance(outcome, outcomes.Answered)}:
            self._cache.set_many(paid)
        for future in done:
            request, outcome = self._in_flight.pop(future), future.result()
            self._budget.settle(request.expected, _cost(outcome, request.expected))
            try:
                self._act_on(outcome, request)
            except Stopped as stop:
                self._stop = self._stop or stop

    def _act_on(self, outcome: Outcome, request: _Request) -> None:
        habits = self._habits
        may_retry = request.failures < len(RETRY_PAUSES_SECONDS)
        match outcome:
            case outcomes.Answered(reply):
                self._replies[request.key] = reply
                self._failures_in_a_row = 0
                habits.has_answered = True
                habits.pace.note_answer()
            case outcomes.Declined(cause):
                self._replies[request.key] = Reply(failure=cause)
            case outcomes.RateLimited(retry_after):
                habits.pace.note_rate_limit(retry_after, request.sent_at)
                self._waiting.append(request)
            case outcomes.Unsupported(parameter):
                habits.dialect = habits.dialect.after_refusal(parameter, request.sent_as)
                self._waiting.append(request)
            case outcomes.NoRoomForReply():
                request.limits_reply = False
                self._waiting.append(request)
            case outcomes.Failed(is_temporary=True) if may_retry:
                self._retry(request, outcome.retry_after)
            case outcomes.Failed():
                self._give_up(request, outcome)
            case outcomes.Unreachable() if may_retry and habits.has_answered:
                self._retry(request)
            case outcomes.Unreachable(cause) | outcomes.Fatal(cause):
                raise Stopped(cause)

    def _retry(self, request: _Request, retry_after: float = 0) -> None:
        # The random part keeps requests that failed together from coming back together.
        pause = max(RETRY_PAUSES_SECONDS[request.failures] * random.uniform(0.75, 1), retry_after)
        request.not_before = monotonic() + min(pause, _LONGEST_RETRY_PAUSE_SECONDS)
        request.failures += 1
        self._waiting.append(request)

    def _give_up(self, request: _Request, failure: outcomes.Failed) -> None:
        self._replies[request.key] = Reply(failure=failure.cause)
        has_answered, server = self._habits.has_answered, f"The judge at {self._cache.endpoint.host}"
        # Where other texts were answered, the settings are right, and a lasting refusal is about this text.
        if failure.is_temporary or failure.may_be_charged or not has_answered:
            self._failures_in_a_row += 1
        if not has_answered and self._failures_in_a_row >= min(FAILURES_IN_A_ROW, self._total):
            raise Stopped(f"{server} answered no request. {failure.cause} Check the server, {URL} and {MODEL}.")
        if self._failures_in_a_row >= FAILURES_IN_A_ROW:
            raise Stopped(f"{server} has stopped answering. {failure.cause} Try again later.")


def _cost(outcome: Outcome, expected: Cost) -> Cost:
    match outcome:
        case outcomes.Answered(tokens=int(tokens)):
            return Cost(1, tokens)
        case outcomes.Answered() | outcomes.Failed(may_be_charged=True):
            return expected
        case _:
            return Cost()

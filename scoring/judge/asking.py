"""Puts questions to a judge, side by side, and pays for each only once."""

import json
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import asdict, dataclass, field
from typing import Any

from scoring.baselines import Cache
from scoring.errors import InputError
from scoring.execution.progress import Tally
from scoring.judge.endpoint import Endpoint
from scoring.judge.questions import Cost, Question, Reply

_BYTES_PER_TOKEN = 4
_REPLY_TOKENS = 150


class Stopped(InputError):
    """No more can be asked, as when the budget is spent. The replies so far are in the cache."""


@dataclass
class Budget:
    """Counts what is spent. `None` is no limit. The site's subclass keeps the count in the database."""

    requests: int | None = None
    tokens: int | None = None
    spent: Cost = field(default_factory=Cost)

    def reserve(self, expected: Cost) -> None:
        """Called before a request is sent."""
        total = self.spent + expected
        for unit, limit, used in (("requests", self.requests, total.requests), ("tokens", self.tokens, total.tokens)):
            if limit is not None and used > limit:
                raise Stopped(f"The budget of {limit:,} {unit} is spent.")
        self.spent = total

    def settle(self, reserved: Cost, actual: Cost) -> None:
        """Called when it is known what that request cost."""
        self.spent += Cost(actual.requests - reserved.requests, actual.tokens - reserved.tokens)


@dataclass
class Asker:
    """The cache and the budget are used only in the thread that calls `ask`, so both may use a database."""

    endpoint: Endpoint
    cache: Cache = field(default_factory=Cache)
    budget: Budget = field(default_factory=Budget)

    def estimate(self, questions: Sequence[Question]) -> Cost:
        """What `ask` would cost now. Nothing is sent."""
        distinct = {self._key(question): question for question in questions}
        known = self.cache.get_many(list(distinct))
        return sum((_expected(question) for key, question in distinct.items() if key not in known), Cost())

    def ask(self, questions: Sequence[Question]) -> list[Reply]:
        """A reply for each question, in their order."""
        distinct = {self._key(question): question for question in questions}
        known = dict(self.cache.get_many(list(distinct)))
        due = {key: question for key, question in distinct.items() if key not in known}
        for question in due.values():
            self.budget.reserve(_expected(question))
        tally = Tally(len(due))
        with ThreadPoolExecutor(self.endpoint.requests_at_once) as pool:
            for key, reply in zip(due, pool.map(self._send, due.values()), strict=True):
                known[key] = json.dumps(asdict(reply))
                self.cache.set_many({key: known[key]})
                tally.add(1)
        return [Reply(**json.loads(known[self._key(question)])) for question in questions]

    def _key(self, question: Question) -> str:
        return json.dumps(["judge", self.endpoint.model, asdict(question)], sort_keys=True)

    def _send(self, question: Question) -> Reply:
        from openai import OpenAI

        shape: Any = {"type": "json_schema", "json_schema": {"name": "verdict", "schema": question.schema}}
        with OpenAI(base_url=self.endpoint.url, api_key=self.endpoint.key or "none") as client:
            completion = client.chat.completions.create(
                model=self.endpoint.model,
                messages=question.messages,
                response_format=shape,
                temperature=question.temperature,
            )
        try:
            return Reply(json.loads(completion.choices[0].message.content or ""))
        except ValueError:
            return Reply(failure="The judge's reply is not JSON.")


def _expected(question: Question) -> Cost:
    size = sum(len(message["content"].encode()) for message in question.messages)
    return Cost(1, size // _BYTES_PER_TOKEN + _REPLY_TOKENS)


_permitted: ContextVar[Asker | None] = ContextVar("permitted", default=None)


@contextmanager
def permitting(asker: Asker) -> Iterator[None]:
    """Only inside this may a metric send text, so code that merely evaluates a set's metrics spends nothing."""
    token = _permitted.set(asker)
    try:
        yield
    finally:
        _permitted.reset(token)


def permitted_asker() -> Asker:
    if (asker := _permitted.get()) is None:
        raise InputError("The judge runs only when somebody asks for it.")
    return asker

"""Puts questions to a judge, side by side, and pays for each only once."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

from scoring.baselines import Cache
from scoring.errors import InputError
from scoring.judge.budget import Budget, Stopped
from scoring.judge.dispatch import Dispatch, Habits
from scoring.judge.endpoint import Endpoint
from scoring.judge.pace import Pace
from scoring.judge.questions import Cost, Question, Reply
from scoring.judge.reply_cache import ReplyCache

__all__ = ["Asker", "Budget", "Stopped", "permitted_asker", "permitting"]


@dataclass
class Asker:
    """The cache and the budget are used only in the thread that calls `ask`, so both may use a database."""

    endpoint: Endpoint
    cache: Cache = field(default_factory=Cache)
    budget: Budget = field(default_factory=Budget)
    # Whether to pay once more for cached replies that failed, or that their question finds unusable.
    retry_failed: bool = False

    def __post_init__(self) -> None:
        self._habits = Habits(Pace(self.endpoint))
        self._retried: set[str] = set()

    def estimate(self, questions: Sequence[Question]) -> Cost:
        """What `ask` would cost now. Nothing is sent."""
        return sum((question.expected_cost for question in self.due(questions).values()), Cost())

    def due(self, questions: Sequence[Question]) -> dict[str, Question]:
        """Those that `ask` would send now, by their keys in the cache."""
        return self._look_up(questions)[2]

    def ask(self, questions: Sequence[Question]) -> list[Reply]:
        """A reply for each question, in their order. Raises `Stopped` if the budget or the endpoint allows no more."""
        keys, replies, due = self._look_up(questions)
        if replies:
            self._habits.has_answered = True
        if due:
            from scoring.judge.connection import Connection

            with closing(Connection(self.endpoint)) as connection:
                cache = ReplyCache(self.cache, self.endpoint)
                replies |= Dispatch(due, connection.send, cache, self.budget, self._habits).run()
            if self.retry_failed:
                self._retried.update(due)
        return [replies[key] for key in keys]

    def _look_up(self, questions: Sequence[Question]) -> tuple[list[str], dict[str, Reply], dict[str, Question]]:
        """Each question's key, and by key the cached replies and the questions that have to be sent."""
        cache = ReplyCache(self.cache, self.endpoint)
        keys = cache.keys(questions)
        distinct = dict(zip(keys, questions, strict=True))
        known = cache.get_many(list(distinct))
        return keys, known, {key: each for key, each in distinct.items() if self._is_due(key, each, known.get(key))}

    def _is_due(self, key: str, question: Question, cached: Reply | None) -> bool:
        if cached is None:
            return True
        if not self.retry_failed or key in self._retried:
            return False
        return cached.content is None or (question.is_usable is not None and not question.is_usable(cached.content))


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

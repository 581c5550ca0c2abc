"""Keeps the replies that were paid for."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass

from scoring.baselines import Cache
from scoring.judge.endpoint import Endpoint
from scoring.judge.outcomes import Answered
from scoring.judge.questions import Question, Reply


@dataclass(frozen=True)
class ReplyCache:
    cache: Cache
    endpoint: Endpoint

    def keys(self, questions: Sequence[Question]) -> list[str]:
        """The address counts, since two servers may give one name to different models. A new key changes nothing."""
        judge = [self.endpoint.base_url, self.endpoint.model]
        # Questions mostly share all but their material, and that part is the longer one.
        shared: dict[tuple[str, int, float], str] = {}
        keys = []
        for each in questions:
            kind = (each.instructions, id(each.schema), each.temperature)
            if kind not in shared:
                shared[kind] = _digest([*judge, each.instructions, each.schema, float(each.temperature)])
            keys.append(f"judge|{_digest([shared[kind], each.material])}")
        return keys

    def get_many(self, keys: Sequence[str]) -> dict[str, Reply]:
        """Without damaged entries, and without replies that were cut off at a lower limit than today's."""
        replies = {}
        for key, text in self.cache.get_many(keys).items():
            with suppress(ValueError, LookupError, TypeError):
                entry = json.loads(text)
                if entry["cut_off_at"] is None or entry["cut_off_at"] >= self.endpoint.reply_tokens:
                    replies[key] = Reply(entry["content"], entry["failure"], entry["at_default_temperature"])
        return replies

    def set_many(self, answers: Mapping[str, Answered]) -> None:
        self.cache.set_many({key: self._entry(answer) for key, answer in answers.items()})

    def _entry(self, answer: Answered) -> str:
        limit = self.endpoint.reply_tokens if answer.is_cut_off else None
        return json.dumps({**asdict(answer.reply), "cut_off_at": limit})


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()

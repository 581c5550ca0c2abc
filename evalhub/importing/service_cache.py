"""A set's cache of answers from outside services. It is in the database, so the site and all workers share it."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from evalhub.benchmarks.models import CachedAnswer, EvalSet
from scoring.baselines import Cache
from scoring.execution.chunks import chunked


@dataclass(frozen=True)
class SetCache(Cache):
    eval_set: EvalSet

    def get_many(self, keys: Sequence[str]) -> Mapping[str, str]:
        found = {}
        for some in chunked(keys):
            asked = {_digest(key): key for key in some}
            stored = self.eval_set.cached_answers.filter(digest__in=asked).values_list("digest", "text")
            found.update({asked[digest]: text for digest, text in stored})
        return found

    def set_many(self, answers: Mapping[str, str]) -> None:
        rows = [CachedAnswer(eval_set=self.eval_set, digest=_digest(key), text=text) for key, text in answers.items()]
        CachedAnswer.objects.bulk_create(
            rows, update_conflicts=True, unique_fields=["eval_set", "digest"], update_fields=["text"]
        )

    def forget(self, keys: Sequence[str]) -> None:
        for some in chunked(keys):
            digests = [_digest(key) for key in some]
            self.eval_set.cached_answers.filter(digest__in=digests).delete()


def _digest(key: str) -> str:
    return hashlib.sha256(key.encode()).hexdigest()

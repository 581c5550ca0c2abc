"""What is put to a judge, what comes back, and what it costs."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

# A score, a few sentences and a few errors. What a reasoning model thinks first cannot be foreseen.
_USUAL_REPLY_TOKENS = 150


@dataclass(frozen=True)
class Cost:
    requests: int = 0
    tokens: int = 0

    def __add__(self, other: "Cost") -> "Cost":
        return Cost(self.requests + other.requests, self.tokens + other.tokens)


@dataclass(frozen=True)
class Question:
    instructions: str
    # The texts under judgement. They travel as JSON in a message of their own, so none can close its field.
    material: Mapping[str, Any]
    # The JSON schema of the reply.
    schema: Mapping[str, Any]
    temperature: float = 0
    # Whether the caller can use a reply's content. It decides only what `Asker.retry_failed` asks again.
    is_usable: Callable[[Mapping[str, Any]], bool] | None = field(default=None, compare=False, repr=False)

    @property
    def messages(self) -> list[Any]:
        # Half of a surrogate pair cannot be sent.
        material = json.dumps(self.material, ensure_ascii=False).encode(errors="replace").decode()
        return [{"role": "system", "content": self.instructions}, {"role": "user", "content": material}]

    @property
    def expected_cost(self) -> Cost:
        texts = [json.dumps(self.schema), *(message["content"] for message in self.messages)]
        return Cost(1, sum(map(estimated_tokens, texts)) + _USUAL_REPLY_TOKENS)


@dataclass(frozen=True, slots=True)
class Reply:
    """The JSON object that the judge gave, or why there is none."""

    content: Mapping[str, Any] | None = None
    failure: str = ""
    # The server refused the question's temperature, and used its own.
    at_default_temperature: bool = False


def estimated_tokens(text: str) -> int:
    """A token holds about four characters of ASCII, two of Cyrillic or Arabic, and one of Chinese or Japanese."""
    ascii_characters = len(text.encode("ascii", errors="ignore"))
    further_bytes = len(text.encode(errors="replace")) - len(text)
    return ascii_characters // 4 + further_bytes // 2

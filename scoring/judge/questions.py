"""What is put to a judge, what comes back, and what it costs."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Question:
    instructions: str
    # The texts under judgement. They travel as JSON in a message of their own, so none can close its field.
    material: Mapping[str, Any]
    # The JSON schema of the reply.
    schema: Mapping[str, Any]
    temperature: float = 0

    @property
    def messages(self) -> list[Any]:
        return [
            {"role": "system", "content": self.instructions},
            {"role": "user", "content": json.dumps(self.material, ensure_ascii=False)},
        ]


@dataclass(frozen=True)
class Reply:
    """The JSON object that the judge gave, or why there is none."""

    content: Mapping[str, Any] | None = None
    failure: str = ""


@dataclass(frozen=True)
class Cost:
    requests: int = 0
    tokens: int = 0

    def __add__(self, other: "Cost") -> "Cost":
        return Cost(self.requests + other.requests, self.tokens + other.tokens)

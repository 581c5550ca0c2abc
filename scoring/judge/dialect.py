"""Which optional parameters a server takes, and the request that follows from that."""

import json
from dataclasses import dataclass, replace
from typing import Any

from scoring.judge.endpoint import Endpoint
from scoring.judge.questions import Question

_NEXT_BEST = {"json_schema": "json_object", "max_tokens": "max_completion_tokens"}


@dataclass(frozen=True)
class Dialect:
    """An empty field is left out of the request."""

    response_format: str = "json_schema"
    temperature: str = "temperature"
    # The older name comes first: a server that wants the newer one says so, but some ignore the newer one silently.
    token_limit: str = "max_tokens"

    def after_refusal(self, parameter: str, sent: "Dialect") -> "Dialect":
        """Requests in flight are refused for the same cause, and only the first of them changes anything."""
        refused = getattr(sent, parameter)
        return (
            replace(self, **{parameter: _NEXT_BEST.get(refused, "")}) if getattr(self, parameter) == refused else self
        )

    def request(self, question: Question, endpoint: Endpoint) -> dict[str, Any]:
        body: dict[str, Any] = {"model": endpoint.model, "messages": question.messages}
        if self.response_format:
            body["response_format"] = {"type": self.response_format}
        if self.response_format == "json_schema":
            # OpenAI enforces only a strict schema, and takes only a closed one as strict.
            is_closed = question.schema.get("additionalProperties") is False
            body["response_format"]["json_schema"] = {"name": "verdict", "schema": question.schema, "strict": is_closed}
        else:
            schema = json.dumps(question.schema, ensure_ascii=False)
            body["messages"][0]["content"] += f"\n\nReply with one JSON object that follows this schema: {schema}"
        if self.temperature:
            body[self.temperature] = question.temperature
        if self.token_limit:
            body[self.token_limit] = endpoint.reply_tokens
        return body

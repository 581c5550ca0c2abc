"""Reads the body of a response that reports success."""

import json
from collections.abc import Collection
from typing import Any

from scoring.judge.dialect import Dialect
from scoring.judge.endpoint import REPLY_TOKENS, Endpoint
from scoring.judge.outcomes import Answered, Failed
from scoring.judge.questions import Question, Reply
from scoring.judge.reply_text import read_reply
from scoring.judge.secrecy import safe_message, without_secrets

_MALFORMED = "The endpoint's response is not a chat completion."
_DEEPEST = 20


def read_completion(body: Any, question: Question, endpoint: Endpoint, sent: Dialect) -> Answered | Failed:
    tokens: int | None = None
    match body:
        case {"usage": {"total_tokens": int(total)}} if total > 0:
            tokens = total
        case {"usage": {"prompt_tokens": int(read), "completion_tokens": int(written)}} if read + written > 0:
            tokens = read + written
    match body:
        case {"choices": [{"finish_reason": "length"}, *_]}:
            cause = f"The judge's reply was cut off at the token limit ({REPLY_TOKENS})."
            return Answered(Reply(failure=cause), tokens, is_cut_off=True)
        case {"choices": [{"finish_reason": "content_filter"}, *_]}:
            reply = Reply(failure="The endpoint's content filter withheld the reply.")
        case {"choices": [{"message": {"refusal": str(refusal)}}, *_]} if refusal.strip():
            reply = Reply(failure=f"The judge refused: {safe_message(refusal, endpoint.secrets)}")
        case {"choices": [{"message": dict(message)}, *_]}:
            reply = read_reply(_text(message.get("content")), question)
            reply = Reply(_storable(reply.content, endpoint.secrets), reply.failure, not sent.temperature)
        case _ if tokens:
            reply = Reply(failure=_MALFORMED)
        case _:
            return Failed(_MALFORMED, may_be_charged=True)
    return Answered(reply, tokens)


def _text(content: Any) -> str:
    match content:
        case str(text) | {"type": "text", "text": str(text)}:
            return text
        case list(parts):
            return "".join(map(_text, parts))
        case {"type": _} | None:
            return ""
        case _:
            return json.dumps(content)


def _storable(value: Any, secrets: Collection[str], depth: int = 0) -> Any:
    """Without the key, and without the characters that a database refuses."""
    if depth > _DEEPEST:
        return None
    if isinstance(value, str):
        return without_secrets(value.replace("\0", "").encode(errors="replace").decode(), secrets)
    if isinstance(value, list):
        return [_storable(each, secrets, depth + 1) for each in value]
    if isinstance(value, dict):
        return {_storable(key, secrets): _storable(each, secrets, depth + 1) for key, each in value.items()}
    return value

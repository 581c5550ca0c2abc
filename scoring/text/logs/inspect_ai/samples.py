"""Turns one epoch of a sample into an example with its output."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from scoring.data import CHOICES, Example, Output
from scoring.formats import limits
from scoring.formats.json_text import storable
from scoring.formats.messages import Message, as_source, message_text
from scoring.text.logs.inspect_ai import choices, schema
from scoring.text.logs.records import Sample

# Older logs have the second.
_ATTACHMENTS = ("attachment", "tc")
_FIELD_DEPTH = 5
_LONGEST_FAILURE = 120


@dataclass(frozen=True, slots=True)
class Epoch:
    """All that is kept of it. `values` and `reasons` are by scorer."""

    sample_id: int | str
    number: int
    sample: Sample
    values: Mapping[str, Any]
    reasons: Mapping[str, str]
    # Why it has no output, if it has none.
    failure: str

    @property
    def characters(self) -> int:
        example, output = self.sample.example, self.sample.output or Output()
        return sum(map(len, (*example.sources, *example.references, output.text, *self.reasons.values())))


def read_epoch(logged: schema.Sample) -> Epoch:
    source, facts = as_source(_input(logged))
    options = list(map(storable, logged.choices))
    targets = [
        storable(each).strip() for each in ([logged.target] if isinstance(logged.target, str) else logged.target)
    ]
    references = tuple(filter(None, choices.right_choices(targets, options) if options else targets))
    group = storable(str(logged.id))
    # The first epoch has the plain id, so that it joins a log without epochs.
    facts["id"] = group if logged.epoch == 1 else f"{group} (epoch {logged.epoch})"
    example = Example((source,), references, group=group, facts=facts | ({CHOICES: options} if options else {}))
    fields = {"epoch": logged.epoch, **_short(logged.metadata, _FIELD_DEPTH)}
    # A dataset may shuffle its choices anew for each run.
    identity = json.dumps([source, sorted(options)])
    if failure := _failure(logged):
        return Epoch(logged.id, logged.epoch, Sample(example, None, fields, identity), {}, {}, failure)
    reply = _reply(logged)
    chosen = choices.chosen(reply, logged.scores, options) if options else None
    output = Output(reply, None if chosen is None else {"chosen": list(chosen)})
    values = {name: score.value for name, score in logged.scores.items()}
    reasons = {name: _reason(score, reply, logged.attachments) for name, score in logged.scores.items()}
    return Epoch(logged.id, logged.epoch, Sample(example, output, fields, identity), values, reasons, "")


def brief(message: str) -> str:
    """An error's message may hold a whole response."""
    line = storable(" ".join(message[: 10 * _LONGEST_FAILURE].split()))
    return line if len(line) <= _LONGEST_FAILURE else f"{line[:_LONGEST_FAILURE]}…"


def _failure(logged: schema.Sample) -> str:
    """A sample that has no reply but was scored has not failed: an agent is scored by what it did."""
    if logged.error:
        message = logged.error.message
        return "cancelled" if message.startswith("CancelledError") else brief(message) or "an error without a message"
    return "" if logged.output.choices or logged.output.completion or logged.scores else "no reply"


def _input(logged: schema.Sample) -> list[Message]:
    messages = [{"content": logged.input}] if isinstance(logged.input, str) else logged.input
    return [Message(storable(str(each.get("role", "user"))), _text(each, logged.attachments)) for each in messages]


def _reply(logged: schema.Sample) -> str:
    """The completion is what scorers read. Older logs have only the message."""
    reply = logged.output
    message = {"content": reply.completion} if reply.completion or not reply.choices else reply.choices[0].message
    return _text(message, logged.attachments)


def _text(message: Mapping[str, Any], attachments: Mapping[str, str]) -> str:
    content, calls = message.get("content"), message.get("tool_calls")
    parts = [
        {key: _attached(value, attachments) for key, value in part.items()}
        if isinstance(part, dict)
        else _attached(part, attachments)
        for part in (content if isinstance(content, list) else [content])
    ]
    named = [
        {"name": call.get("function"), "arguments": call.get("arguments")}
        for call in (calls if isinstance(calls, list) else ())
        if isinstance(call, dict)
    ]
    return storable(message_text({"content": parts, "tool_calls": named}))


def _attached(value: Any, attachments: Mapping[str, str]) -> Any:
    """A long text may be kept once, with only its address where it belongs."""
    if not isinstance(value, str):
        return value
    scheme, _, key = value[: limits.MAX_NAME_CHARACTERS].partition("://")
    return attachments.get(key, value) if scheme in _ATTACHMENTS else value


def _reason(score: schema.Score, reply: str, attachments: Mapping[str, str]) -> str:
    """Inspect's simple scorers give the reply itself as their explanation, which explains nothing."""
    explanation = storable(_attached(score.explanation, attachments)).strip()
    remark = f"{storable(score.reason).replace('_', ' ').capitalize().rstrip('.')}." if score.reason else ""
    text = " ".join(filter(None, [remark, "" if explanation == reply.strip() else explanation]))
    return text if len(text) <= limits.MAX_LINE_CHARACTERS else f"{text[: limits.MAX_LINE_CHARACTERS - 1]}…"


def _short(value: Any, depth: int) -> Any:
    """Only what could be a tag. Metadata may hold whole documents."""
    if isinstance(value, dict):
        return {key: _short(each, depth - 1) for key, each in value.items()} if depth else None
    if isinstance(value, list):
        return [_short(each, depth - 1) for each in value] if depth else None
    return value[: limits.MAX_NAME_CHARACTERS + 1] if isinstance(value, str) else value

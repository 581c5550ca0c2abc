"""Reads chat messages, as OpenAI, Hugging Face, ShareGPT and others write them, and makes one text of them.

A conversation is stored as one text, so that search, labels and exports need to know nothing of turns.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from scoring.data import Example, Span

# The key of `Example.facts` for the role, start and end of each turn in the first source.
TURNS = "turns"

# The keys of a message's speaker and of its words.
_SHAPES = (("role", "content"), ("from", "value"), ("role", "parts"), ("role", "text"), ("role", "tool_calls"))
_ROLES = {"human": "user", "gpt": "assistant", "chatgpt": "assistant", "bot": "assistant", "model": "assistant"}
# What a model thought before it answered is no part of its answer.
_THOUGHTS = ("reasoning", "thinking", "redacted_thinking")
_CALLS = ("function_call", "tool_use")


@dataclass(frozen=True, slots=True)
class Message:
    role: str
    text: str


def as_source(messages: Sequence[Message]) -> tuple[str, dict[str, Any]]:
    """The text to store, and the facts that place its turns. A user's only message is just its text."""
    if len(messages) == 1 and messages[0].role == "user":
        return messages[0].text, {}
    blocks = [f"{message.role}: {message.text}" for message in messages]
    turns, start = [], 0
    for message, block in zip(messages, blocks, strict=True):
        end = start + len(block)
        turns.append([message.role, end - len(message.text), end])
        start = end + len("\n\n")
    return "\n\n".join(blocks), {TURNS: turns} if turns else {}


def turns_of(example: Example) -> list[Span]:
    """Where each turn's own words are in `example.sources[0]`. Empty if that is no conversation."""
    return [Span(start, end, role) for role, start, end in example.facts.get(TURNS, ())]


def is_chat(value: Any) -> bool:
    """Whether it is a list of messages. The Responses API has calls of tools among them, without a speaker."""
    return (
        isinstance(value, list)
        and any(map(_shape, value))
        and all(_shape(each) or (isinstance(each, dict) and "type" in each) for each in value)
    )


def are_parts(value: Any) -> bool:
    """Whether it is the content of one message, as a list of parts."""
    if not isinstance(value, list) or not all(isinstance(each, dict) and "type" in each for each in value):
        return False
    return any(each["type"] in ("text", "input_text", "output_text") for each in value)


def read_messages(chat: Sequence[dict[str, Any]]) -> list[Message]:
    """Of a list that `is_chat`. Messages without any text are left out."""
    messages = []
    for each in chat:
        if shape := _shape(each):
            role = each[shape[0]].strip().lower()
            role, text = _ROLES.get(role, role), message_text(each, shape[1])
        else:
            role, text = "tool" if "output" in each else "assistant", content_text([each.get("output", each)])
        if text := text.replace("\r\n", "\n").rstrip():
            messages.append(Message(role, text))
    return messages


def message_text(message: dict[str, Any], key: str = "content") -> str:
    """Its words, and then a line for each tool that it calls."""
    calls = message.get("tool_calls")
    texts = [] if key == "tool_calls" else [content_text(message.get(key))]
    texts += [_call_text(each) for each in (calls if isinstance(calls, list) else ()) if isinstance(each, dict)]
    return "\n".join(filter(None, texts))


def content_text(content: Any) -> str:
    """Content is a text or a list of parts. A part that is no text shows as its type, as in `[image]`."""
    return "\n".join(filter(None, map(_part_text, content if isinstance(content, list) else [content])))


def _shape(value: Any) -> tuple[str, str] | None:
    if not isinstance(value, dict):
        return None
    return next(((role, text) for role, text in _SHAPES if isinstance(value.get(role), str) and text in value), None)


def _part_text(part: Any) -> str:
    if not isinstance(part, dict):
        return "" if part is None else str(part)
    if (kind := str(part.get("type") or "")) in _THOUGHTS:
        return ""
    if kind in _CALLS:
        return _call_text(part)
    for key in ("text", "refusal", "content"):
        if isinstance(text := part.get(key), str):
            return text
    if not kind:
        return json.dumps(part, ensure_ascii=False, default=str)
    return f"[{kind.removeprefix('input_').removesuffix('_url')}]"


def _call_text(call: dict[str, Any]) -> str:
    function = call["function"] if isinstance(call.get("function"), dict) else call
    arguments = function.get("arguments", function.get("input")) or ""
    spelt = arguments if isinstance(arguments, str) else json.dumps(arguments, ensure_ascii=False, default=str)
    return f"{function.get('name') or 'tool'}({spelt})"

"""Finds the JSON object in what a model wrote, since some servers ignore `response_format`."""

import json
import re
from collections.abc import Collection, Iterator, Mapping
from typing import Any

from scoring.judge.questions import Question, Reply

_THOUGHTS_START = re.compile(r"\s*<think(ing)?>")
_THOUGHTS_END = re.compile(r"</think(ing)?>")
_OBJECT_START = re.compile(r'\{\s*"')
_SEVERAL = "The judge's reply holds several verdicts that differ."


def read_reply(text: str, question: Question) -> Reply:
    """Where it is in doubt which object is the judge's own, there is no verdict."""
    judged = list(_texts(question.material))
    text = _after_thoughts(text, judged)
    if not text.strip():
        return Reply(failure="The judge's reply is empty.")
    keys = {*question.schema.get("properties", ()), *question.schema.get("required", ())}
    objects = list(_objects(text))
    # An object without any of the keys goes to the caller, who can say what is missing.
    verdicts = [verdict for each in objects for verdict in _verdicts(each, keys)] or objects[:1]
    if not verdicts:
        return Reply(failure="The judge's reply is not JSON.")
    verdict = verdicts[0]
    if any(other != verdict for other in verdicts) or not verdict.repeated.isdisjoint(keys):
        return Reply(failure=_SEVERAL)
    planted = (each for source in judged for found in _objects(source) for each in _verdicts(found, keys))
    if any(verdict.items() <= each.items() for each in planted):
        return Reply(failure="The judge's reply only repeats a verdict from the text under judgement.")
    return Reply(dict(verdict))


def _after_thoughts(text: str, judged: list[str]) -> str:
    end = _THOUGHTS_END.search(text)
    if _THOUGHTS_START.match(text):
        return text[end.end() :] if end else ""
    # Some chat templates open the thoughts in the prompt. But the tag may also be quoted from the judged text.
    if end and not text.lstrip().startswith(("{", "```")) and not any(end[0] in source for source in judged):
        return text[end.end() :]
    return text


class _Object(dict[str, Any]):
    def __init__(self, pairs: list[tuple[str, Any]]) -> None:
        super().__init__(pairs)
        # The keys that were given twice, with different values.
        self.repeated = {key for key, value in pairs if value is not self[key] and value != self[key]}


# Models put plain line breaks into strings.
_DECODER = json.JSONDecoder(object_pairs_hook=_Object, strict=False)


def _objects(text: str) -> Iterator[_Object]:
    position = 0
    while start := _OBJECT_START.search(text, position):
        try:
            found, position = _DECODER.raw_decode(text, start.start())
        except ValueError:
            position = start.start() + 1
        except RecursionError:
            return
        else:
            yield found


def _verdicts(found: _Object, keys: Collection[str]) -> list[_Object]:
    """The object itself, or those that it wraps, as in {"verdict": {"score": 80}}."""
    if not keys or not found.keys().isdisjoint(keys):
        return [found]
    return [value for value in found.values() if isinstance(value, _Object) and not value.keys().isdisjoint(keys)]


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, Mapping | list | tuple):
        for each in value.values() if isinstance(value, Mapping) else value:
            yield from _texts(each)

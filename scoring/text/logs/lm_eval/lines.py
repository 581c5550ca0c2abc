"""The lines of a samples file. An example has one for each filter, which differ only in their answer and scores."""

import ast
import json
import math
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from scoring.errors import InputError
from scoring.formats.files import InputFile
from scoring.formats.json_limits import read_json_text
from scoring.formats.json_text import parse_json_values
from scoring.formats.messages import as_source, is_chat, read_messages
from scoring.text.logs.lm_eval.reports import NO_FILTER, Key

_NO_METRICS = ("doc_id", "doc", "target", "arguments", "resps", "filtered_resps", "filter", "metrics")
_HASHES = ("doc_hash", "prompt_hash", "target_hash")


@dataclass(frozen=True, slots=True)
class Request:
    # A prompt, and then a continuation to weigh or the settings of generation.
    arguments: Sequence[Any]
    # More than one where the task has `repeats`.
    replies: Sequence[Any]

    @property
    def prompt(self) -> tuple[str, dict[str, Any]]:
        """Its text, and the facts that place its turns. A model behind a chat API is sent messages, as JSON."""
        prompt = self.arguments[0]
        if isinstance(prompt, list) and len(prompt) == 1 and isinstance(prompt[0], str):
            prompt = prompt[0]
        chat = prompt
        if isinstance(prompt, str) and prompt.startswith("[{"):
            with suppress(ValueError, RecursionError):
                chat = json.loads(prompt)
        return as_source(read_messages(chat)) if is_chat(chat) else (as_text(prompt), {})

    @property
    def continuation(self) -> str | None:
        return self.arguments[1] if len(self.arguments) > 1 and isinstance(self.arguments[1], str) else None

    @property
    def loglikelihood(self) -> float:
        reply = self.replies[0] if self.replies else None
        number = as_number(reply[0] if isinstance(reply, list) and reply else reply)
        return math.nan if number is None else number


@dataclass(frozen=True, slots=True)
class Document:
    """The harness's word for an example."""

    id: int | str
    line: int | None
    fields: Mapping[str, Any]
    target: Any
    requests: Sequence[Request]
    # What each filter made of the first request's replies.
    filtered: dict[str, Any] = field(default_factory=dict)
    values: dict[Key, Any] = field(default_factory=dict)

    def value(self, metric: str) -> float | None:
        """Under the first filter that has the metric."""
        return next((as_number(value) for (name, _), value in self.values.items() if name == metric), None)


def lines_in(file: InputFile, encoding: str) -> Iterator[tuple[int | None, Any]]:
    """Up to version 0.4.2, the file holds one array."""
    file.check_lines(encoding)
    for line, value in parse_json_values(read_json_text(file, encoding), file.name):
        yield from ((None, each) for each in value) if isinstance(value, list) else [(line, value)]


def read_documents(lines: Iterable[tuple[int | None, Any]], filters: Sequence[str], file: str) -> list[Document]:
    """In the order of their ids. Older versions do not name a line's filter, but log them in the order of `filters`."""
    documents: dict[int | str, Document] = {}
    for line, sample in lines:
        if not isinstance(sample, dict) or not isinstance(id_ := sample.get("doc_id"), int | str):
            raise InputError("has no `doc_id`, so it is no sample of lm-evaluation-harness.", file=file, line=line)
        if (document := documents.get(id_)) is None:
            document = documents[id_] = _document(sample, file, line)
        name = str(sample.get("filter") or _filter_at(len(document.filtered), filters))
        if name in document.filtered:
            raise InputError(f"has the example {id_} a second time under the filter {name}.", file=file, line=line)
        filtered = sample.get("filtered_resps")
        document.filtered[name] = filtered[0] if isinstance(filtered, list) and filtered else filtered
        listed = sample.get("metrics")
        metrics = [
            key for key in sample if (key in listed if isinstance(listed, list) else key not in _NO_METRICS + _HASHES)
        ]
        document.values.update({(metric, name): sample[metric] for metric in metrics})
    return sorted(documents.values(), key=lambda each: (isinstance(each.id, str), each.id))


def as_number(value: Any) -> float | None:
    """The harness logs some numbers and truths as text. The result may be NaN or infinite."""
    if value in ("True", "False"):
        return float(value == "True")
    with suppress(ValueError, TypeError, OverflowError):
        return float(value)
    return None


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else "" if value is None else json.dumps(value, ensure_ascii=False)


def as_list(target: Any) -> list[Any] | None:
    """The harness logs a list of targets as Python prints it."""
    if isinstance(target, str) and target.startswith("[") and target.endswith("]"):
        with (
            suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError),
            warnings.catch_warnings(action="ignore"),
        ):
            target = ast.literal_eval(target)
    return target if isinstance(target, list) else None


def _filter_at(place: int, filters: Sequence[str]) -> str:
    if filters:
        return filters[min(place, len(filters) - 1)]
    return f"filter-{place + 1}" if place else NO_FILTER


def _document(sample: Mapping[str, Any], file: str, line: int | None) -> Document:
    arguments, replies = list(map(_in_order, _in_order(sample.get("arguments")))), sample.get("resps")
    if not (arguments and all(arguments) and isinstance(replies, list) and len(replies) == len(arguments)):
        raise InputError("lacks its `arguments`, or an entry in `resps` for each of them.", file=file, line=line)
    requests = [Request(own, _in_order(reply)) for own, reply in zip(arguments, replies, strict=True)]
    fields = sample.get("doc")
    return Document(sample["doc_id"], line, fields if isinstance(fields, dict) else {}, sample.get("target"), requests)


def _in_order(value: Any) -> list[Any]:
    """Newer versions write a list as an object, with keys such as `arg_0`. A tool may have sorted those as text."""
    if isinstance(value, dict):
        return [value[key] for key in sorted(value, key=lambda key: (len(key), key))]
    return value if isinstance(value, list) else [] if value is None else [value]

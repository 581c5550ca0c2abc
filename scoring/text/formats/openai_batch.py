"""Reads the files of OpenAI's Batch API: its outputs, its errors and its requests, which `custom_id` joins."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from scoring.data import Example
from scoring.errors import InputError
from scoring.formats.cells import ABSENT, value_at
from scoring.formats.files import InputFile
from scoring.formats.inputs import ReadOptions
from scoring.formats.joining import have_ids
from scoring.formats.json_limits import read_json_text
from scoring.formats.json_text import AS_SPELT, parse_json_values, storable
from scoring.formats.messages import Message, as_source, content_text, is_chat, message_text, read_messages
from scoring.formats.rows import as_indented_text, as_text
from scoring.registry import register_format
from scoring.text.logs.records import Sample
from scoring.text.replies.base import ReplyFormat
from scoring.text.replies.records import Failure, Reply, ReplyFile, Run, all_asked

_RESPONSE = re.compile(r'"response"\s*:\s*\{[^}]{0,2000}?"(status_code|body|choices)"\s*:')
_ANY_RESPONSE = re.compile(r'"response"\s*:\s*[^\sn]')
_BODY = re.compile(r'"body"\s*:\s*\{')
_NUMBERED = re.compile(r"(.*?)([0-9]{1,9})")
# Why a reply ended, where that is not because it was complete.
_CUT = ("length", "max_output_tokens")
_FILTERED = "content_filter"
_CHECKED_SOURCES = 20
_LONGEST_PREFIX = 200


@register_format
class OpenAiBatch(ReplyFormat):
    name = "openai-batch"
    label = "an OpenAI batch"
    keys = frozenset({"id", "custom_id", "response", "error", "method", "url", "body"})
    objects = frozenset({"response", "error", "body"})
    source_name = "prompt"

    def is_own(self, header: set[str], file: InputFile, options: ReadOptions) -> bool:
        if "custom_id" not in header:
            return False
        head = file.head(options.encoding)
        if "response" in header and _RESPONSE.search(head):
            return True
        if "body" in header:
            return bool(_BODY.search(head))
        # In a file of errors, every response is null.
        return "error" in header and header <= self.keys and not _ANY_RESPONSE.search(head)

    def read_file(self, file: InputFile, options: ReadOptions) -> ReplyFile:
        asked: dict[str, Sample] = {}
        replies, models = [], set()
        for line, row in _rows(file, options.encoding):
            if not (id_ := as_text(row.get("custom_id"), '"custom_id"', file, line)):
                raise InputError('has no "custom_id".', file=file.name, line=line)
            if "response" in row or "error" in row:
                # Older versions of vLLM put the body in place of the response.
                body = _first(row, "response.body", "response")
                replies.append(reply := _reply(id_, row, body, file, line))
                if not reply.has_failed and (model := _text_at(body, "model")):
                    models.add(model)
            elif asked.setdefault(id_, sample := _request(id_, row, file, line)) is not sample:
                raise InputError(f"has a second request with the id {id_}.", file=file.name, line=line)
        if not (asked or replies):
            raise InputError("has neither requests nor replies.", file=file.name)
        return ReplyFile(file, asked, [Run(models.pop() if len(models) == 1 else "", replies)] if replies else [])

    def ids_for(self, examples: Sequence[Example], files: Sequence[ReplyFile]) -> list[str]:
        """The order of the replies means nothing, so a set without ids needs the requests, or ids that count."""
        asked, own, file = all_asked(files), set().union(*(each.ids for each in files)), files[0].file
        if have_ids(examples):
            ids = _with_prefix([str(example.facts["id"]) for example in examples], own)
        elif len(asked) == len(examples):
            ids = list(asked)
            _refuse_doubtful_order(examples, asked, files)
        elif not (ids := _counted(own, len(examples))):
            have = f"The requests are {len(asked):,}, and the examples {len(examples):,}. " if asked else ""
            cause = (
                f"has ids such as {min(own)}, but the set has none, and the lines of a batch are in no order. {have}"
                "Give the set a column `id`, or add the batch's input file, with a request for each example in order."
            )
            raise InputError(cause, file=file.name)
        _refuse_other_prompts(examples, ids, asked, next((each.file for each in files if each.asked), file))
        return ids


def _rows(file: InputFile, encoding: str) -> Iterator[tuple[int | None, dict[str, Any]]]:
    file.check_lines(encoding)
    for line, value in parse_json_values(read_json_text(file, encoding), file.name, **AS_SPELT):
        for row in value if isinstance(value, list) else [value]:
            if not isinstance(row, dict):
                raise InputError("needs a JSON object for each request.", file=file.name, line=line)
            yield None if isinstance(value, list) else line, row


def _first(value: Any, *paths: str) -> Any:
    return next((found for path in paths if (found := value_at(value, path)) not in (ABSENT, None, "")), None)


def _text_at(value: Any, *paths: str) -> str:
    return storable(found) if isinstance(found := _first(value, *paths), str) else ""


def _request(id_: str, row: dict[str, Any], file: InputFile, line: int | None) -> Sample:
    body = row.get("body")
    given = _first(body, "messages", "input", "prompt")
    if not isinstance(given, str | list):
        raise InputError('has no "messages", "input" or "prompt" in its "body".', file=file.name, line=line)
    asked = [{"role": "user", "content": given}]
    messages = read_messages(given if isinstance(given, list) and is_chat(given) else asked)
    if instructions := _text_at(body, "instructions").strip():
        messages.insert(0, Message("system", instructions.replace("\r\n", "\n")))
    text, facts = as_source(messages)
    source = as_indented_text(storable(text), "the prompt", file, line)
    fields = metadata if isinstance(metadata := _first(body, "metadata"), dict) else {}
    return Sample(Example((source,), facts={**facts, "id": id_}), None, fields, line=line)


def _reply(id_: str, row: dict[str, Any], body: Any, file: InputFile, line: int | None) -> Reply:
    ending = _text_at(body, "choices.0.finish_reason", "incomplete_details.reason")
    text = _error(row, body) or _answer(body, ending)
    if isinstance(text, str):
        text = as_indented_text(storable(text), "the reply", file, line)
    return Reply(id_, text, file, line, is_cut=ending in _CUT)


def _error(row: dict[str, Any], body: Any) -> Failure | None:
    status, state = _text_at(row, "response.status_code"), _text_at(body, "status")
    error = _first(row, "error.error", "error") or _first(body, "error")
    if not error and status in ("", "200") and state in ("", "completed", "incomplete"):
        return None
    kind = f"status {status}" if status not in ("", "200") else _text_at(error, "code", "type") or state or "error"
    return Failure(kind[:40], storable(error) if isinstance(error, str) else _text_at(error, "message"))


def _answer(body: Any, ending: str) -> str | Failure:
    """Of the first choice. It is empty only where the model says that it had finished."""
    message, items = _first(body, "choices.0.message"), _first(body, "output")
    if refusal := _text_at(body, "choices.0.message.refusal") or _refusal_in(items):
        return Failure("refusal", refusal)
    if ending == _FILTERED:
        return Failure("content filter")
    text = None
    if isinstance(message, dict):
        text = message_text(message) or ("" if isinstance(message.get("content"), str) else None)
    elif isinstance(items, list):
        parts = [part for item in items for part in _parts(item)]
        text = content_text(parts) if parts else None
    elif isinstance(completion := value_at(body, "choices.0.text"), str):
        text = completion
    if text is None or (ending in _CUT and not text.strip()):
        return Failure("no content before the limit of tokens" if ending in _CUT else "no content")
    return text


def _parts(item: Any) -> list[Any]:
    """Of an item of the Responses API. Reasoning and searches are no part of the answer."""
    kind, content = _text_at(item, "type"), _first(item, "content")
    if kind == "message" and content:
        return content if isinstance(content, list) else [content]
    return [item] if kind == "function_call" else []


def _refusal_in(items: Any) -> str:
    refusals = value_at(items, "*.content.*.refusal")
    return next((each for each in refusals if isinstance(each, str)), "") if isinstance(refusals, list) else ""


def _with_prefix(ids: list[str], own: Collection[str]) -> list[str]:
    """Scripts make `request-7` of the id 7. Failed requests may be absent, but all others must then be the set's."""
    known, sample = set(ids), min(own)
    # An absent request at either end would hide that one side counts from 0 and the other from 1.
    may_be_shifted = len(own) < len(ids) and _counted(ids, len(ids)) and not _counted(own, len(ids))
    if known.isdisjoint(own) and 2 * len(own) > len(ids) and not may_be_shifted:
        # With a digit at its end, a prefix would make 11 of 1.
        ends = (at for at in range(1, len(sample[:_LONGEST_PREFIX])) if not sample[at - 1].isdigit())
        for prefix in (sample[:at] for at in ends if sample[at:] in known):
            if set(prefixed := [f"{prefix}{id_}" for id_ in ids]).issuperset(own):
                return prefixed
    return ids


def _counted(own: Collection[str], count: int) -> list[str]:
    """The ids by their numbers, if they count the examples, and plainly either from 0 or from 1."""
    matches = [match for id_ in own if (match := _NUMBERED.fullmatch(id_))]
    by_number = {int(match[2]): match[0] for match in matches}
    if len(by_number) < len(own) or len({match[1] for match in matches}) > 1:
        return []
    firsts = [first for first in (0, 1) if first <= min(by_number) and max(by_number) < first + count]
    if len(firsts) != 1:
        return []
    return [by_number.get(number, f"{matches[0][1]}{number}") for number in range(firsts[0], firsts[0] + count)]


def _refuse_doubtful_order(examples: Sequence[Example], asked: dict[str, Sample], files: Sequence[ReplyFile]) -> None:
    """The requests may have been shuffled, or the set with them. Only prompts that quote its sources tell which."""
    ids, pairs = list(asked), zip(examples, asked.values(), strict=True)
    if all(example.sources and example.sources[0].strip() in own.example.sources[0] for example, own in pairs):
        return
    requests = [each for each in files if each.asked]
    orders = {tuple(each.asked) for each in requests if len(each.asked) == len(ids)}
    if len(orders) > 1 or _counted(ids, len(ids)) not in ([], ids):
        cause = "has its requests in another order than their numbers or another input file, and the set has no ids."
        raise InputError(f"{cause} Give the set a column `id`.", file=requests[0].file.name)


def _refuse_other_prompts(
    examples: Sequence[Example], ids: Sequence[str], asked: dict[str, Sample], file: InputFile
) -> None:
    """A prompt usually quotes its example's source. It is out of place if it quotes only another's."""
    prompts = {id_: sample.example.sources[0] for id_, sample in asked.items()}
    unquoted = [
        (id_, example.sources[0].strip())
        for id_, example in zip(ids, examples, strict=True)
        if id_ in prompts and example.sources and example.sources[0].strip() not in prompts[id_]
    ][:_CHECKED_SOURCES]
    misplaced = [id_ for id_, source in unquoted if any(source in prompt for prompt in prompts.values())]
    if len(misplaced) > max(1, len(unquoted) / 2):
        cause = f"asks about another example than the set has for {misplaced[0]}. Give both the same ids."
        raise InputError(cause, file=file.name, line=asked[misplaced[0]].line)

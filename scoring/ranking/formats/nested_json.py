"""Judgments and runs as `{query: {document: number}}`, as BEIR, MTEB, pytrec_eval and ranx keep them."""

import re
from collections.abc import Iterator

from scoring.errors import InputError
from scoring.formats.base import Claim
from scoring.formats.columns import Stated, rate_header
from scoring.formats.files import InputFile
from scoring.formats.inputs import ReadOptions
from scoring.formats.json_limits import read_json_text
from scoring.formats.json_text import UNSTORABLE, parse_json
from scoring.ranking.formats.base import KIND
from scoring.ranking.formats.named_columns import names_its_columns
from scoring.ranking.formats.retrieval import Entry, Judgments, Run, document_id, is_named_qrels, is_usual_grade, number
from scoring.registry import register_format

_KEY = r'\s*"((?:[^"\\]|\\.)*+)"\s*:\s*'
_NUMBER = r'"?(-?(?:[0-9][-+.eE0-9]*+|Infinity)|NaN|null)"?'
_QUERY = re.compile(rf"{_KEY}\{{((?:{_KEY}{_NUMBER}\s*,?)*+)\s*(\}}\s*,?)?")
_DOCUMENT = re.compile(_KEY + _NUMBER)
# BEIR saves its scores in this shape too, under names such as NDCG@10.
_MEASURE = re.compile(r"[A-Za-z_]+@[0-9]+")
_LOOKED_AT = 2**16


def _first_numbers(file: InputFile, options: ReadOptions) -> list[str]:
    """None unless the file starts in this shape. A table of numbers that pandas wrote has it too."""
    head = file.head(options.encoding)[:_LOOKED_AT].lstrip()
    keys, numbers, at = [], [], 1
    while head.startswith("{") and (query := _QUERY.match(head, at)):
        documents, at = _DOCUMENT.findall(query[2]), query.end()
        keys += [query[1], *(document for document, _ in documents)]
        numbers += [value for _, value in documents]
    if not numbers:
        return []
    is_whole = head[at:].strip() == "}" or len(head) - at < 1000 < at
    has_columns = keys[1:3] == ["0", "1"] or rate_header(Stated.parse(""), list(set(keys[:100]))) > 1
    is_table = names_its_columns(file, options) or (options.kind != KIND and (options.columns or has_columns))
    are_results = any(map(_MEASURE.fullmatch, keys[1:2]))
    return numbers if is_whole and not is_table and not are_results else []


def _entries(file: InputFile, encoding: str) -> Iterator[Entry]:
    content = parse_json(read_json_text(file, encoding), file.name)
    if not isinstance(content, dict) or not all(isinstance(own, dict) for own in content.values()):
        raise InputError("must be an object that has an object of documents for each query.", file=file.name)
    for query, own in content.items():
        if UNSTORABLE.search(query + "".join(own)) or not all(map(str.strip, [query, *own])):
            raise InputError(f"has an id that is empty or not valid Unicode, at query {query!r:.40}.", file=file.name)
        for document, value in own.items():
            yield None, query.strip(), document_id(document), str(value)


@register_format
class NestedQrels(Judgments):
    name = "beir-json"
    label = "qrels as nested JSON"

    def claim(self, file: InputFile, options: ReadOptions) -> Claim:
        numbers = _first_numbers(file, options)
        if numbers and (is_named_qrels(file) or all(map(is_usual_grade, numbers))):
            return Claim.SURELY
        return Claim.POSSIBLY if numbers and all(number(each).is_integer() for each in numbers) else Claim.NOT

    def entries(self, file: InputFile, encoding: str) -> Iterator[Entry]:
        return _entries(file, encoding)


@register_format
class NestedRun(Run):
    name = "beir-json"
    label = "a run as nested JSON of scores"

    def claim(self, file: InputFile, options: ReadOptions) -> Claim:
        numbers = _first_numbers(file, options)
        if not numbers or is_named_qrels(file):
            return Claim.NOT
        # Ranks in the place of scores would be read from the last to the first.
        counts_up = list(map(number, numbers[:3])) in ([0, 1, 2], [1, 2, 3])
        return Claim.POSSIBLY if counts_up and options.kind == KIND else Claim.SURELY

    def entries(self, file: InputFile, encoding: str) -> Iterator[Entry]:
        return _entries(file, encoding)

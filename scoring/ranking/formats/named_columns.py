"""Judgments and runs as tables with a header, as BEIR, ir_datasets, PyTerrier and pandas write them."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise

from scoring.errors import InputError
from scoring.formats import rows
from scoring.formats.base import Claim
from scoring.formats.files import InputFile, NotText
from scoring.formats.inputs import ReadOptions
from scoring.formats.table_files.table import Table
from scoring.ranking.formats.base import KIND
from scoring.ranking.formats.retrieval import Entry, Judgments, Run, document_id, is_named_qrels, number
from scoring.registry import register_format

# Of several names for one role, the earlier counts: PyTerrier's `docid` is only a position in its index.
_NAMES = {
    "query": ("queryid", "qid", "topicid", "topic", "query"),
    "document": ("corpusid", "docno", "docid", "documentid", "passageid", "pid", "document", "doc"),
    "relevance": ("relevance", "rel", "label", "grade", "judgment", "judgement"),
    "score": ("score",),
    "rank": ("rank",),
    "unused": ("", "q0", "0", "iter", "iteration", "tag", "run", "runid", "system", "indexlevel0"),
}
_KNOWN = {name for names in _NAMES.values() for name in names}
_ENDS_IN_FRACTION = re.compile(r"[0-9]\.[0-9]*[1-9][-+e0-9]*[\"},\s]*$", re.MULTILINE)


def _plain(name: str) -> str:
    return name.lower().replace("-", "").replace("_", "").replace(" ", "")


def _rate(header: Sequence[str]) -> int:
    return len(set(map(_plain, header)) & _KNOWN - set(_NAMES["unused"]))


def _columns(header: Sequence[str]) -> dict[str, str]:
    """The column of each role."""
    spelt = {_plain(name): name for name in header}
    return {role: spelt[name] for role, names in _NAMES.items() for name in reversed(names) if name in spelt}


def _roles(file: InputFile, options: ReadOptions) -> set[str]:
    """None for a table that has other columns too, such as texts, unless a ranking was asked for."""
    header = rows.table_header(file, options.encoding, _rate)
    roles = set(_columns(header))
    is_ours = options.kind == KIND or (not options.columns and set(map(_plain, header)) <= _KNOWN)
    return roles if is_ours and {"query", "document"} <= roles else set()


def names_its_columns(file: InputFile, options: ReadOptions) -> bool:
    return bool(_roles(file, options))


def _scores_are_grades(file: InputFile, roles: set[str], encoding: str) -> bool:
    """BEIR calls the relevance `score`. A run with the same header shows itself by its fractions."""
    if is_named_qrels(file):
        return True
    if roles & {"rank", "relevance"} or "corpusid" not in map(_plain, rows.table_header(file, encoding, _rate)):
        return False
    with suppress(NotText):
        return not _ENDS_IN_FRACTION.search(file.head(encoding))
    return True


def _entries(file: InputFile, table: Table, last: Sequence[str]) -> Iterator[Entry]:
    columns = _columns(table.header)
    wanted = ["query", "document", next((role for role in last if role in columns), last[0])]
    if missing := [_NAMES[role][0].replace("id", "-id") for role in wanted if role not in columns]:
        cause = f"lacks the column {', '.join(missing)}. It has: {', '.join(table.header)[:200]}."
        raise InputError(cause, file=file.name)
    names = [columns[role] for role in wanted]
    for row in table.rows:
        query, document, text = (rows.as_text(row.cells.get(name), f"`{name}`", file, row.line) for name in names)
        if not query or not document:
            raise InputError("has a row without a query or without a document.", file=file.name, line=row.line)
        yield row.line, query, document_id(document), text


def _scores_rise_with_rank(table: Table) -> bool:
    """A reranker may leave the old ranks beside its scores, but then some of the scores fall."""
    rises, columns = False, _columns(table.header)
    for before, after in pairwise(row.cells for row in table.rows):
        if before.get(columns["query"]) == after.get(columns["query"]):
            score, rank = (
                number(str(after.get(name))) - number(str(before.get(name)))
                for name in (columns["score"], columns["rank"])
            )
            if score * rank < 0:
                return False
            rises |= score * rank > 0
    return rises


@register_format
class QrelsTable(Judgments):
    name = "beir"
    label = "a table of qrels"

    def claim(self, file: InputFile, options: ReadOptions) -> Claim:
        roles = _roles(file, options)
        if "relevance" in roles or ("score" in roles and _scores_are_grades(file, roles, options.encoding)):
            return Claim.SURELY
        return Claim.POSSIBLY if "score" in roles and "rank" not in roles else Claim.NOT

    def entries(self, file: InputFile, encoding: str) -> Iterator[Entry]:
        return _entries(file, rows.read_table(file, encoding, _rate), ("relevance", "score"))


@register_format
class RunTable(Run):
    name = "run-table"
    label = "a run as a table"

    def claim(self, file: InputFile, options: ReadOptions) -> Claim:
        roles = _roles(file, options)
        if roles.isdisjoint({"score", "rank"}) or is_named_qrels(file):
            return Claim.NOT
        return Claim.POSSIBLY if _scores_are_grades(file, roles, options.encoding) else Claim.SURELY

    def gives_ranks(self, file: InputFile, encoding: str) -> bool:
        return "score" not in _columns(rows.table_header(file, encoding, _rate))

    def entries(self, file: InputFile, encoding: str) -> Iterator[Entry]:
        table = rows.read_table(file, encoding, _rate)
        if {"score", "rank"} <= _columns(table.header).keys() and _scores_rise_with_rank(table):
            cause = "has scores that rise with the rank, as distances do. Negate them, or leave their column out."
            raise InputError(cause, file=file.name)
        return _entries(file, table, ("score", "rank"))

"""TREC's qrels and runs, and queries as tab-separated text."""

import math
import re
from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from io import StringIO
from pathlib import PurePath

from scoring.data import Example, Output, SystemOutputs
from scoring.errors import InputError
from scoring.formats import limits
from scoring.formats.files import InputFile
from scoring.ranking.questions import DOCUMENTS, QRELS

_QRELS_FIELDS = ("query_id", "0", "doc_id", "relevance")
_RUN_FIELDS = ("query_id", "Q0", "doc_id", "rank", "score", "tag")
_GRADE = re.compile(r"[-+]?[0-9]{1,9}")


def _first_fields(file: InputFile, encoding: str) -> list[str]:
    return file.head(encoding).lstrip().replace("\r", "\n").partition("\n")[0].split()


def is_qrels(file: InputFile, encoding: str = "") -> bool:
    """Judge by both the name and the first line, since any text could have four words in a line."""
    if file.suffix == ".qrels":
        return True
    fields = _first_fields(file, encoding) if "qrel" in PurePath(file.name).name.lower() else []
    return len(fields) == len(_QRELS_FIELDS) and bool(_GRADE.fullmatch(fields[-1]))


def is_run(file: InputFile, encoding: str = "") -> bool:
    if file.suffix in (".run", ".trec"):
        return True
    fields = _first_fields(file, encoding)
    return len(fields) == len(_RUN_FIELDS) and fields[1].upper() in ("Q0", "0") and fields[3].isdecimal()


def _rows(file: InputFile, encoding: str, names: Sequence[str]) -> Iterator[tuple[int, list[str]]]:
    file.check_lines(encoding, limits.MAX_LINE_CHARACTERS, any_number=True)
    # A run has millions of lines, so they are never all held at once.
    for number, line in enumerate(StringIO(file.text(encoding), newline=None), 1):
        fields = line.removeprefix("\ufeff").split()
        if len(fields) == len(names):
            yield number, fields
        elif fields:
            cause = f"has {len(fields)} fields, but needs {len(names)}: {' '.join(names)}."
            raise InputError(cause, file=file.name, line=number)


def query_ids(file: InputFile, encoding: str) -> set[str]:
    return {line.split(None, 1)[0] for line in StringIO(file.text(encoding)) if line.strip()}


def read_qrels(file: InputFile, encoding: str) -> list[Example]:
    grades: dict[str, dict[str, int]] = defaultdict(dict)
    for number, (query, _, document, grade) in _rows(file, encoding, _QRELS_FIELDS):
        if not _GRADE.fullmatch(grade):
            raise InputError(f"the relevance must be a whole number, not {grade[:40]!r}.", file=file.name, line=number)
        if grades[query].setdefault(document, int(grade)) != int(grade):
            cause = f"an earlier line gives {document} another relevance for query {query}."
            raise InputError(cause, file=file.name, line=number)
    if not grades:
        raise InputError("holds no judgments.", file=file.name)
    return [Example((query,), facts={"id": query, QRELS: own}) for query, own in grades.items()]


def with_queries(examples: Sequence[Example], file: InputFile, encoding: str) -> list[Example]:
    texts: dict[str, str] = {}
    for number, line in enumerate(file.lines(encoding), 1):
        query, tab, text = line.partition("\t")
        if line and not tab:
            raise InputError("needs a query's id, a tab and its text.", file=file.name, line=number)
        if texts.setdefault(query.strip(), text.strip()) != text.strip():
            raise InputError(f"an earlier line has another text for query {query}.", file=file.name, line=number)
    if absent := [example.facts["id"] for example in examples if example.facts["id"] not in texts]:
        raise InputError(f"has no text for the judged query {absent[0]}.", file=file.name)
    return [replace(example, sources=(texts[example.facts["id"]],)) for example in examples]


def _score(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return math.nan


def read_run(name: str, file: InputFile, examples: Sequence[Example], encoding: str) -> SystemOutputs:
    scores: dict[str, dict[str, float]] = {example.facts["id"]: {} for example in examples}
    unjudged = set()
    for number, (query, _, document, _, text, _) in _rows(file, encoding, _RUN_FIELDS):
        if math.isnan(score := _score(text)):
            raise InputError(f"the score must be a number, not {text[:40]!r}.", file=file.name, line=number)
        if query not in scores:
            unjudged.add(query)
        elif document in scores[query]:
            raise InputError(f"an earlier line ranks {document} for query {query} too.", file=file.name, line=number)
        else:
            scores[query][document] = score
    absent = sum(not own for own in scores.values())
    if absent == len(examples):
        raise InputError(f"has none of the judged queries, such as {examples[0].facts['id']}.", file=file.name)
    notes = []
    if absent:
        notes.append(f"{absent:,} of the {len(examples):,} judged queries are not in the run, and score 0")
    if unjudged:
        notes.append(f"{len(unjudged):,} of its queries have no judgments, and are ignored")
    report = {"absent": absent, "unjudged": len(unjudged), **({"summary": "; ".join(notes)} if notes else {})}
    return SystemOutputs(
        name, [_ordered(own) for own in scores.values()], report, [f"{file.name}: {n}." for n in notes]
    )


def _ordered(scores: dict[str, float]) -> Output:
    """Order the documents as trec_eval does: by falling score in single precision, then by falling id."""
    order = [document for _, document in sorted(zip(array("f", scores.values()), scores, strict=True), reverse=True)]
    return Output(order[0] if order else "", {DOCUMENTS: " ".join(order)})

"""TREC's qrels and runs, as trec_eval 10.0 reads them."""

import re
from collections.abc import Iterator

from scoring.formats.base import Claim
from scoring.formats.files import InputFile
from scoring.formats.inputs import ReadOptions
from scoring.ranking.formats.base import KIND
from scoring.ranking.formats.fields import Fields, all_fields, first_fields, wrong_length
from scoring.ranking.formats.retrieval import Entry, Judgments, Run, is_named_qrels, is_number, is_usual_grade, number
from scoring.registry import register_format

_NAMED_ITERATION = re.compile("Q[0-9]|ITER", re.IGNORECASE)


def _has_four_fields(fields: Fields) -> bool:
    return len(fields) == 4 or (len(fields) > 4 and fields[4].startswith("#"))


def _is_judgment(fields: Fields) -> bool:
    return _has_four_fields(fields) and number(fields[3]).is_integer() and _is_iteration(fields[1])


def _is_iteration(field: str) -> bool:
    return bool(_NAMED_ITERATION.fullmatch(field)) or is_number(field)


def _is_result(fields: Fields) -> bool:
    return len(fields) >= 6 and _is_iteration(fields[1]) and is_number(fields[3]) and is_number(fields[4])


def _have_ids(lines: list[Fields]) -> bool:
    """Whether the lines name queries and documents, where prose, labels or measurements could have the same shape."""
    if all(_NAMED_ITERATION.fullmatch(fields[1]) for fields in lines):
        return True
    pairs = {(fields[0], fields[2]) for fields in lines}
    if 2 * len(pairs) <= len(lines) or not all(re.search("[0-9]", query + document) for query, document in pairs):
        return False
    is_iteration_zero = all(fields[1] == "0" for fields in lines)
    if all(is_number(query) and is_number(document) for query, document in pairs):
        ids = [each for pair in pairs for each in pair]
        return is_iteration_zero and all(map(str.isdecimal, ids)) and max(map(len, ids)) > 1
    # The second field may hold a round of judging or a subtopic.
    return is_iteration_zero or len({query for query, _ in pairs}) < len(pairs)


def _pair_names(lines: list[Fields]) -> bool:
    """Whether each line has a 0 between another pair of names. That shows qrels whatever their ids and grades."""
    pairs = {(fields[0], fields[2]) for fields in lines if fields[1] == "0" and not is_number(fields[2])}
    return len(pairs) == len(lines) > 1


def _have_one_tag(lines: list[Fields]) -> bool:
    """Whether the lines of a run show it by their constant fields, however short its ids are."""
    return (
        len(lines) > 1 and {(each[1], each[5]) for each in lines} == {("0", lines[0][5])} and not is_number(lines[0][5])
    )


@register_format
class Qrels(Judgments):
    name = "trec"
    label = "TREC qrels"

    def claim(self, file: InputFile, options: ReadOptions) -> Claim:
        lines = first_fields(file, options.encoding, _is_judgment)
        shows_itself = _pair_names(lines) or (_have_ids(lines) and all(is_usual_grade(each[3]) for each in lines))
        if lines and (options.kind == KIND or is_named_qrels(file) or shows_itself):
            return Claim.SURELY
        return Claim.OTHERWISE if file.suffix == ".qrels" else Claim.NOT

    def entries(self, file: InputFile, encoding: str) -> Iterator[Entry]:
        for line, fields in all_fields(file, encoding):
            # As in trec_eval, more fields are refused. They are those of a run, or of judgments with strata.
            if not _has_four_fields(fields):
                raise wrong_length(fields, "query_id 0 doc_id relevance", file, line)
            yield line, fields[0], fields[2], fields[3]


@register_format
class TrecRun(Run):
    name = "trec"
    label = "a TREC run"

    def claim(self, file: InputFile, options: ReadOptions) -> Claim:
        lines = first_fields(file, options.encoding, _is_result)
        shows_itself = (_have_ids(lines) or _have_one_tag(lines)) and all(each[3].isdecimal() for each in lines)
        if lines and (options.kind == KIND or shows_itself):
            return Claim.SURELY
        is_damaged = first_fields(file, options.encoding, lambda fields: len(fields) > 4 and fields[1] == "Q0")
        is_named = file.suffix in (".run", ".trec") and not first_fields(
            file, options.encoding, lambda fields: len(fields) == 3
        )
        return Claim.OTHERWISE if is_damaged or is_named else Claim.NOT

    def entries(self, file: InputFile, encoding: str) -> Iterator[Entry]:
        for line, fields in all_fields(file, encoding):
            # Fields after the tag are ignored, unless a space in the document's id has moved the rank and the score.
            if len(fields) < 6 or (len(fields) > 6 and not is_number(fields[3])):
                raise wrong_length(fields, "query_id Q0 doc_id rank score tag", file, line)
            yield line, fields[0], fields[2], fields[4]

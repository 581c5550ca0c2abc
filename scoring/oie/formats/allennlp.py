"""AllenNLP's output: its predictor's JSON, or the tagged lines that CaRB's scorer reads under that name."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, TypeGuard

from scoring.data import Relation
from scoring.errors import InputError
from scoring.formats.base import Claim
from scoring.formats.files import InputFile
from scoring.formats.inputs import ReadOptions
from scoring.formats.json_limits import read_json_text
from scoring.formats.json_text import check_storable, parse_json_values
from scoring.oie.formats.base import KIND, Records, TupleFormat
from scoring.oie.formats.records import Record, two_readings
from scoring.oie.formats.rows import Row, read_rows, start_of
from scoring.oie.tuples import relation_of
from scoring.registry import register_format

_VERBS = re.compile(r'"verbs"\s*:\s*\[\s*\{\s*"(verb|description|tags)"')
_ANY_VERBS = re.compile(rf'{_VERBS.pattern}|"verbs"\s*:\s*\[\s*\]')
# What `allennlp predict` prints around each prediction, unless it writes to a file.
_PRINTED = re.compile(r"^(input \d+: .*|prediction: )", re.MULTILINE)
_DESCRIBED = re.compile(r"\[([A-Z][A-Z0-9-]{0,15}): ([^\[\]]+)\]")
_NUMBERED_ARGUMENT = re.compile(r"ARG\d")
_TELLING_CHARACTERS = 100_000
_OF_PREDICATE = ("V", "BV", "AV", "ARGM-NEG", "ARGM-MOD")


@register_format
class AllenNlp(TupleFormat):
    name = "allennlp"
    label = "AllenNLP's output"
    holds_gold = False
    holds_outputs = True

    def claim_content(self, file: InputFile, options: ReadOptions) -> Claim:
        is_own = _is_json(file, options) or start_of(file, options.encoding).share(_is_tagged) >= 0.5
        return Claim.SURELY if is_own and not options.columns else Claim.NOT

    def records(self, file: InputFile, options: ReadOptions) -> Records:
        if _is_json(file, options):
            return _predictions(file, options.encoding)
        header = start_of(file, options.encoding).header
        rows = [row for row in read_rows(file, options.encoding) if row.cells != header or _is_tagged(header)]
        return map(_tagged_line, rows)


def _is_json(file: InputFile, options: ReadOptions) -> bool:
    start = "" if file.suffix == ".zip" else file.head(options.encoding)[:_TELLING_CHARACTERS].lstrip()
    # A table of texts may have `verbs` too, so elsewhere than in Open IE only a frame tells.
    verbs = _ANY_VERBS if options.kind == KIND else _VERBS
    return start.startswith(("{", "[", "input 0:", "prediction:")) and bool(verbs.search(start))


def _is_tagged(cells: list[str]) -> bool:
    return len(cells) > 1 and "<rel>" in cells[1]


def _tagged_line(row: Row) -> Record:
    """CaRB's scorer takes a part that is not there as empty, and skips a line that has none."""
    sentence, tagged, *_ = row.require(2, "sentence, <arg1> ... </arg1> <rel> ... </rel> <arg2> ... </arg2>", 3)
    parts = []
    for tag in ("rel", "arg1", "arg2"):
        text, closed, _ = tagged.partition(f"<{tag}>")[2].partition(f"</{tag}>")
        parts.append(text if closed else "")
    if not any(parts):
        return row.record(sentence)
    extra = {"confidence": row.confidence(2)} if len(row.cells) > 2 else {}
    texts = [part.strip() for part in parts]
    return row.record(sentence, two_readings(texts if texts[2] else texts[:2], texts, **extra))


def _predictions(file: InputFile, encoding: str) -> Iterator[Record]:
    for line, value in parse_json_values(_PRINTED.sub("", read_json_text(file, encoding)), file.name):
        own_line, predictions = (0, value) if isinstance(value, list) else (line, [value])
        try:
            for each in predictions:
                yield from _records(Record(file.name, own_line, ""), each)
        except ValueError as error:
            raise InputError(str(error), file=file.name, line=own_line) from error


def _records(place: Record, prediction: Any) -> Iterator[Record]:
    if not (isinstance(prediction, dict) and isinstance(prediction.get("verbs"), list)):
        raise ValueError("needs the 'words' and 'verbs' of a sentence.")
    words, sentence = prediction.get("words", []), prediction.get("sentence")
    if not _are_texts(words) or not (words or isinstance(sentence, str)):
        raise ValueError("needs the sentence's 'words', as a list of texts.")
    sentence = sentence if isinstance(sentence, str) else " ".join(words)
    check_storable([sentence, words])
    yield (place := place._replace(sentence=sentence))
    for verb in prediction["verbs"]:
        if relation := _relation(*_tagged_words(verb if isinstance(verb, dict) else {}, words)):
            yield place._replace(relation=relation)


def _tagged_words(verb: dict[str, Any], words: list[str]) -> tuple[list[str], list[str]]:
    """Scripts often keep only the description, as in `[ARG0: Ann] [V: left]`."""
    if "tags" not in verb and isinstance(description := verb.get("description"), str):
        check_storable(description)
        parts = _DESCRIBED.findall(description)
        return [text for _, text in parts], [f"B-{role}" for role, _ in parts]
    if not (_are_texts(tags := verb.get("tags")) and len(tags) == len(words)):
        raise ValueError("needs 'tags' for each verb, with one tag for each word.")
    return words, tags


def _are_texts(value: Any) -> TypeGuard[list[str]]:
    return isinstance(value, list) and all(isinstance(each, str) for each in value)


def _relation(words: Sequence[str], tags: Sequence[str]) -> Relation | None:
    """`None` for a verb without arguments. The predictor lists every auxiliary as one."""
    predicate: list[str] = []
    arguments: list[tuple[str, list[str]]] = []
    for word, tag in zip(words, tags, strict=True):
        # C- goes on with an argument that was interrupted, and R- is a pronoun that stands for one.
        role = tag[2:].removeprefix("C-")
        goes_on = tag.startswith(("I-", "B-C-")) and next((own for name, own in arguments[::-1] if name == role), None)
        if role in _OF_PREDICATE:
            predicate.append(word)
        elif goes_on:
            goes_on.append(word)
        elif role and not role.startswith("R-"):
            arguments.append((role, [word]))
    if not arguments:
        return None
    subject = min(arguments, key=_rank_as_subject)
    others = [" ".join(argument[1]) for argument in arguments if argument is not subject]
    return relation_of(" ".join(predicate), " ".join(subject[1]), *others)


def _rank_as_subject(argument: tuple[str, list[str]]) -> tuple[bool, bool, str]:
    """The lowest number is the subject, unless it is the agent of a passive."""
    role, words = argument
    return not _NUMBERED_ARGUMENT.fullmatch(role), words[0].lower().split()[:1] == ["by"], role

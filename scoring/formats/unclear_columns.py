"""Refuses a table whose columns could have other roles than their names suggest, and says what to pass."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from scoring.errors import InputError
from scoring.formats.base import Role
from scoring.formats.cells import paths_in, value_at
from scoring.formats.columns import (
    TEXT_ROLES,
    Column,
    answers_are_figures,
    has_only_scores,
    holds_words,
    is_about_text,
    plain_name,
    tells_systems_apart,
    values_of,
)
from scoring.formats.files import InputFile
from scoring.formats.likeness import are_alike
from scoring.formats.missed_references import is_named_like_references, reads_like_references
from scoring.formats.rows import SUFFIXES, TABLE_SUFFIXES, Table
from scoring.formats.stated_columns import SKIP, columns_option

_LISTED = 20
_SAMPLED_ROWS = 50
_PATHS_PER_CELL = 200
# The end of a name that stands for a text, as in `gold_answer`, and not for a fact about one, as in `human_rating`.
_TEXT = r"(_(text|answer|output|response|translation|summary|caption|transcript(ion)?|sentence|standard|\d+)s?)?"
# What else people call such columns. These names are too uncertain to be taken, and too likely to be passed over.
_OTHER_NAMES = {
    "reference": re.compile(
        rf"(.*_)?(ground_?truth|truth|gt|gold(en)?|expected|ideal|human|true|correct(?=_))s?{_TEXT}"
        r"|.*_(ref(erence)?|target)s?"
    ),
    "prediction": re.compile(
        rf"(.*_)?(response|completion|generation|generated|predicted|candidate|decoded|actual)s?{_TEXT}"
        r"|(.*_)?(model|llm|system|machine)_(answer|translation|summary)s?|.*_(output|pred(iction)?|hyp(othesis)?)s?"
    ),
}
# Data sets call their right answers `output`, and tables of ratings call the rated translations `target`.
_UNCERTAIN_NAMES = re.compile(r"outputs?|targets?|tgt")


class UnclearColumns(InputError):
    """`header` has the table's columns, with a path for each text in nested JSON."""

    def __init__(self, cause: str, *, file: str = "", header: Sequence[str] = ()) -> None:
        super().__init__(cause, file=file)
        self.header = list(header)


def nested_header(table: Table) -> list[str]:
    """The first rows may be those of failed requests, which lack the paths that matter."""
    header = []
    for key in table.header:
        values = (row.cells[key] for row in table.rows[:_SAMPLED_ROWS] if key in row.cells)
        paths = dict.fromkeys(path for value in values for path in islice(paths_in(value, key), _PATHS_PER_CELL))
        parents = {path[:at] for path in paths for at, character in enumerate(path) if character == "."}
        header += [path for path in paths if path not in parents] or [key]
    return header


def where_path_ends(table: Table, path: str) -> str:
    """For a path that leads nowhere: a sentence on what there is at the last step that exists, or an empty text."""
    while path := path.rpartition(".")[0]:
        values = values_of(table, path)
        if keys := list(dict.fromkeys(key for value in values if isinstance(value, dict) for key in value)):
            return f" Under {path!r} it has {listed(keys)}."
        if length := max((len(value) for value in values if isinstance(value, list)), default=0):
            return f" Under {path!r} it has a list, whose entries are numbered from 0 to {length - 1}."
    return ""


def unclear(cause: str, table: Table, file: str, pairs: Sequence[tuple[str, str]], *, or_skip: str = "") -> InputError:
    header = nested_header(table)
    # Where not all can be listed, those that hold words are the likeliest to be wanted.
    start = Table(table.header, table.rows[:_SAMPLED_ROWS])
    shown = header if len(header) <= _LISTED else sorted(header, key=lambda key: not holds_words(start, key))
    pairs = [(role, _path_under(name, header, start)) for role, name in pairs]
    advice = f"Say what they hold ({columns_option(pairs)})"
    advice += f", or leave that one out ({columns_option([(SKIP, or_skip)])})" if or_skip else ""
    return UnclearColumns(f"{cause} Its columns are {listed(shown)}. {advice}.", file=file, header=header)


def _path_under(name: str, header: Sequence[str], table: Table) -> str:
    """In place of an object, the path within it that holds the most words."""

    def words(path: str) -> int:
        return sum(len(text.split()) for text in _texts(table, path))

    paths = [path for path in header if path.startswith(f"{name}.")]
    return name if name in header else max(paths, key=words, default=name)


def listed(keys: Sequence[str]) -> str:
    shown = ", ".join(repr(key[:60]) for key in keys[:_LISTED])
    return f"{shown} and more" if len(keys) > _LISTED else shown


def unread_keys(table: Table, columns: Sequence[Column]) -> list[str]:
    return [key for key in table.header if not any(f"{column.key}.".startswith(f"{key}.") for column in columns)]


def check_roles(
    table: Table, columns: Sequence[Column], wanted: str, file: InputFile, *, has_outputs: bool = False
) -> None:
    """`wanted` is the role that the table is read for. A set that `has_outputs` in other files needs none here."""
    if wanted == "score":
        if all(column.role != wanted for column in columns):
            raise unclear("has no column of scores, such as score_COMET.", table, file.name, [(wanted, "NAME")])
        return
    if wanted == "reference" and has_only_scores(columns) and not has_outputs:
        _check_no_texts(table, columns, file.name)
        return
    roles = ("reference", "prediction") if wanted == "reference" else (wanted,)
    own = {role: [column for column in columns if column.role == role] for role in roles}
    rivals = {role: [] if _is_certain(own[role]) else _rivals(role, table, columns) for role in roles}
    likely = [(role, [*rivals[role], *(column.key for column in own[role]), "NAME"][0]) for role in roles]
    if wanted == "reference":
        _check_answers(table, columns, file.name, has_outputs=has_outputs or bool(own["prediction"]))
    if not own[wanted]:
        if has_outputs:
            likely = [(wanted, [*rivals[wanted], *(column.key for column in own["prediction"]), "NAME"][0])]
        hints = [] if any(column.role in TEXT_ROLES for column in columns) else _other_readings(table, wanted, file)
        raise unclear(" ".join([f"has no column of {wanted}s.", *hints]), table, file.name, likely)
    bare = [column.key for column in own.get("prediction", ()) if not (column.name or column.is_stated)]
    if len(bare) > 1 and all(sum(key in row.cells for key in bare) < 2 for row in table.rows):
        cause = f"has outputs under {bare[0]!r} in some rows and under {bare[1]!r} in others. Use one key throughout."
        raise InputError(cause, file=file.name)
    # Whoever names the references and no outputs means a set without systems.
    is_only_gold = not own["prediction"] and any(column.is_stated for column in own[wanted])
    if has_outputs and not own["prediction"]:
        rivals["prediction"] = [column.key for column in columns if column.key in rivals["prediction"]]
    for role in () if is_only_gold else roles:
        for key in rivals[role][:1]:
            # A column that changes its role is no longer there for its old one.
            pairs = [(its, "NAME" if name == key and its != role else name) for its, name in likely]
            raise unclear(
                f"has the column {key!r}, which could hold the {role}s.", table, file.name, pairs, or_skip=key
            )


def _check_answers(table: Table, columns: Sequence[Column], file: str, *, has_outputs: bool) -> None:
    """Beside another name for the right answers, `answer` is usually what the model said, as in RAGAS."""
    references = [column.key for column in columns if column.role == "reference" and column.is_second_choice]
    answer = next((key for key in references if plain_name(key) != "gold"), None)
    others = [key for key in references if plain_name(key) == "gold"]
    if not has_outputs:
        others += [key for key in unread_keys(table, columns) if _role_suggested(key) == "reference"]
    if answer and others:
        cause = f"has the column {others[0]!r}, which could hold the references, and then {answer!r} may be outputs."
        pairs = [("reference", others[0]), *([] if has_outputs else [("prediction", answer)])]
        raise unclear(cause, table, file, pairs, or_skip=others[0])


def check_without_references(table: Table, columns: Sequence[Column], file: str) -> None:
    """Otherwise a column with a mistyped or unusual name would make a set without references, or without systems."""
    sources, outputs = (
        [_texts(table, each.key) for each in columns if each.role == role] for role in ("source", "prediction")
    )
    if not sources and not outputs:
        raise unclear("has no column of sources.", table, file, [("source", "NAME")])
    for key in (key for key in unread_keys(table, columns) if not is_about_text(key)):
        role, is_worded = _role_suggested(key), holds_words(table, key)
        if is_named_like_references(key) or (is_worded and reads_like_references(_texts(table, key), outputs, sources)):
            role = role or "reference"
        if role == "reference" or (role and is_worded and not outputs):
            cause = f"has the column {key!r}, which could hold the {role}s."
            raise unclear(cause, table, file, [(role, key)], or_skip=key)


def _check_no_texts(table: Table, columns: Sequence[Column], file: str) -> None:
    """Otherwise a table whose texts have unusual names would be taken for one of nothing but scores."""
    otherwise = "" if any(column.role == "system" for column in columns) else "prediction"
    for key in unread_keys(table, columns):
        if (role := _role_suggested(key) or otherwise) and holds_words(table, key):
            raise unclear(
                f"has the column {key!r}, which could hold the {role}s.", table, file, [(role, key)], or_skip=key
            )


def check_one_system(table: Table, columns: Sequence[Column], file: str) -> None:
    """Otherwise several systems would be scored as one."""
    for key in unread_keys(table, columns):
        if tells_systems_apart(table, key, columns):
            cause = f"repeats its examples for each value of {key!r}, which could name systems."
            raise unclear(cause, table, file, [("system", key)], or_skip=key)


def _other_readings(table: Table, wanted: str, file: InputFile) -> Iterator[str]:
    """What a file without any known column may be instead."""
    width, is_gold = len(table.header), wanted == "reference"
    if any(len(key.split()) > 3 or not key.isascii() for key in table.header):
        yield "If its first row is an example, add a header above it."
        if is_gold and width > 1 and file.suffix == ".tsv":
            yield f"If it has nothing but references, say so (--num-refs {width})."
    if file.suffix not in TABLE_SUFFIXES or (width == 1 and file.suffix in SUFFIXES["csv"]):
        yield f"If each line is a text as it stands, say so ({(Role.GOLD if is_gold else Role.OUTPUTS).value} text)."


def check_lists(table: Table, columns: Sequence[Column], file: str) -> None:
    """A list in a cell is taken for several texts, but it may be the words of one, or a whole batch of examples."""
    outputs, references = (
        {column.key: values_of(table, column.key) for column in columns if column.role == role}
        for role in ("prediction", "reference")
    )
    for key, values in outputs.items():
        lengths = list(map(_several, values))
        if _are_word_lists(values):
            cause = f"has lists of single words under {key!r}. If they are tokens, join them into texts."
        elif any(lengths) and any(lengths == list(map(_several, gold)) for gold in references.values()):
            cause = f"has as many outputs under {key!r} as references in each row. Give each example its own row."
        else:
            continue
        first = columns_option([("prediction", f"{key}.0")])
        advice = f"If they are several outputs for one example, name the one to score ({first})."
        raise InputError(f"{cause} {advice}", file=file)
    for key in (column.key for column in columns if column.key in references and not column.is_stated):
        if _are_word_lists(references[key]) and any(_use_the_words(each, references[key]) for each in outputs.values()):
            cause = f"has lists of single words under {key!r}. If they are tokens, join them into texts."
            advice = f"If each is a reference, say so ({columns_option([('reference', key)])})."
            raise InputError(f"{cause} {advice}", file=file)


def _several(value: Any) -> int:
    """The length of a list that has more than one entry, or else 0."""
    return len(value) if isinstance(value, list) and len(value) > 1 else 0


def _are_word_lists(values: Sequence[Any]) -> bool:
    entries = (each for value in values if isinstance(value, list) for each in value)
    return any(map(_several, values)) and all(isinstance(each, str) and len(each.split()) <= 1 for each in entries)


def _use_the_words(outputs: Sequence[Any], lists: Sequence[Any]) -> bool:
    """An output has one of several right answers in it, but many of its reference's tokens."""
    pairs = [
        (text, words) for text, words in zip(outputs, lists, strict=True) if isinstance(text, str) and _several(words)
    ]
    return 2 * sum(len(set(text.split()) & set(words)) > 2 for text, words in pairs) > len(pairs)


def _is_certain(columns: Sequence[Column]) -> bool:
    return any(
        column.is_stated or not (column.is_second_choice or _UNCERTAIN_NAMES.fullmatch(plain_name(column.key)))
        for column in columns
    )


def _rivals(role: str, table: Table, columns: Sequence[Column]) -> list[str]:
    """The columns that could have `role`, but were not given it."""
    references = [column for column in columns if column.role == "reference"]
    takes_figures = answers_are_figures(table, columns)
    unread = [
        key
        for key in unread_keys(table, columns)
        if not is_about_text(key) and (holds_words(table, key) or takes_figures)
    ]
    named = [key for key in unread if _role_suggested(key) == role]
    if role != "prediction" or not references:
        return named
    gold = _texts(table, references[0].key)
    alike = [key for key in unread if are_alike(_texts(table, key), gold)]
    if any(column.role == role for column in columns):
        return [key for key in named if key in alike]
    outdone = [column.key for column in references if _is_certain(references) and not _is_certain([column])]
    return named + alike + outdone


def _role_suggested(key: str) -> str:
    """`expected_output` is a name for the references, although it ends like one for outputs."""
    return next((role for role, names in _OTHER_NAMES.items() if names.fullmatch(plain_name(key))), "")


def _texts(table: Table, key: str) -> list[str]:
    firsts = (value_at(value, "0") if isinstance(value, list) else value for value in values_of(table, key))
    return [each if isinstance(each, str) else "" for each in firsts]

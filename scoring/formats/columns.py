"""Tells what a table's columns hold: by what the user says, or else by their names, which their cells must bear out."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Any

from scoring.formats import limits
from scoring.formats.cells import ABSENT, dotted, find_key, value_at
from scoring.formats.messages import are_parts, is_chat
from scoring.formats.rows import Table, unfit_as_text
from scoring.formats.stated_columns import ROLE_OF_WORD, Stated
from scoring.outside.numbers import TRUTHS, is_number

TEXT_ROLES = ("source", "reference", "prediction")

_NAME = re.compile(
    rf"(?P<word>{'|'.join(ROLE_OF_WORD)})s?(?:(?:[ _.:-]+|(?=\d)|(?-i:(?<=[a-z])(?=[A-Z])))(?P<rest>.+))?",
    re.IGNORECASE,
)
# A column whose name ends in one of these words describes the text and does not hold it, as `src_lang` does.
_ABOUT = re.compile(
    r"(.*[ _.-])?(id|idx|index|no|num|number|lang(uage)?([ _.-]?(code|name|pair))?|locale|len|length|count|size"
    r"|tokens|mask|duration|time|latency|date|cost|score|rating|logit|(log_?)?prob(a|ability|abilitie)?|confidence"
    r"|hash|engine|type|format|status|dir|url)s?",
    re.IGNORECASE,
)
_WITH_UNIT = re.compile(r"-?[0-9][0-9.,]* ?(/ ?[0-9]+|[^\W\d_]+\.?)")
_FILE = re.compile(r"(.*[ _.-])?(file|path|filename|filepath)s?", re.IGNORECASE)
_REWRITTEN = re.compile(r"raw|clean(ed)?|norm(ali[sz]ed)?|lower(cased?)?|(de)?tok(eni[sz]ed)?|bpe|spm", re.IGNORECASE)
_REMARK = re.compile(r"(comment|note|remark|explanation|reason(ing)?|rationale)s?", re.IGNORECASE)
_MEDIA = ("image", "audio", "video")
CHAT_NAMES = re.compile(r"messages|conversations?")
_PROMPT = re.compile(r"prompts?")
_OTHER_IDS = r"example|sample|instance|item|question|query|seg(ment)?|sent(ence)?|utt(erance)?|task|custom|[qu]|uu|gu"
# These have their role only where no other column has it, nor one that is listed before them.
_SECOND_CHOICES = (
    ("reference", re.compile(r"answers?|gold")),
    ("source", re.compile(r"questions?|instructions?")),
    ("source", CHAT_NAMES),
    ("source", _PROMPT),
    ("score", re.compile(r"scores?")),
    ("id", re.compile(rf"({_OTHER_IDS})_?id|idx")),
)
_NAME_OF_SYSTEM = re.compile(r"(system|model)_?(name|id)")
_NUMBER = re.compile(r"[-+]?[\d.,]+(e[-+]?\d+)?%?|\[[-+\d.,e\s]*\]|true|false|nan", re.IGNORECASE)
_SENTENCE = re.compile(r"(\S++\s++){3}.*[.!?]\s*", re.DOTALL)
_LANGUAGE = re.compile(r"[a-z]{2}([-_][A-Za-z]{2,4})?|[a-z]{3}_[A-Z][a-z]{3}")


@dataclass(frozen=True, slots=True)
class Column:
    # Its name in the header, or a path into nested JSON.
    key: str
    role: str
    # The name of its stream or system. It is empty if the header gives only the role.
    name: str = ""
    is_stated: bool = False
    is_second_choice: bool = False


def plain_name(key: str) -> str:
    """`Ground Truth` and `groundTruth` are `ground_truth`."""
    return re.sub(r"[\s.-]+|(?<=[a-z])(?=[A-Z])", "_", key.strip()).lower()


def is_about_text(name: str) -> bool:
    return bool(_ABOUT.fullmatch(name) or _ABOUT.fullmatch(plain_name(name)))


def starts_as_role(key: str) -> bool:
    return bool(_NAME.fullmatch(key.strip())) and plain_name(key) not in ("score", "scores")


def rate_header(stated: Stated, header: Sequence[str]) -> int:
    """Only columns of texts count, since `id` and `model` are as likely in a title or in metadata."""
    return sum(column.role in TEXT_ROLES for column in find_columns(Table(list(header), []), stated))


def rate_grid_header(stated: Stated, header: Sequence[str]) -> int:
    """In a CSV or a sheet, the header of a table without texts is known by a column of scores."""
    columns = find_columns(Table(list(header), []), stated, "score")
    has_score = any(each.role == "score" and (each.is_stated or "_" in each.key) for each in columns)
    return sum(column.role in TEXT_ROLES for column in columns) or int(has_score)


def has_only_scores(columns: Sequence[Column]) -> bool:
    """Whether the table gives the scores of outputs without their texts."""
    roles = {column.role for column in columns}
    is_gold = "reference" in roles or ("source" in roles and "system" not in roles)
    return "score" in roles and "prediction" not in roles and not is_gold


def find_columns(table: Table, stated: Stated, wanted: str = "") -> list[Column]:
    """`wanted` is the role that the table is read for. Without rows, the names alone decide.

    A role that the user has given to one column is not guessed for another.
    """
    given = _stated_columns(table, stated, wanted)
    settled = {column.role for column in given} | {role for role, _ in stated.pairs if role == wanted}
    free = [key for key in table.header if all(column.key != key for column in given)]
    named = [column for key in free if (column := _by_name(key)) and column.role not in settled]
    if "id" not in settled and "custom_id" in free and _has_responses_of_batch(table):
        # In the outputs of a batch, `id` is the server's own.
        named = [*(column for column in named if column.role != "id"), Column("custom_id", "id")]
    for role, pattern in _SECOND_CHOICES:
        if role == "score" and wanted != role:
            continue
        if role not in settled and all(column.role != role for column in named):
            found = [Column(key, role, is_second_choice=True) for key in free if pattern.fullmatch(plain_name(key))]
            if role == "id":
                found = [each for each in found if _tells_rows_apart(each, given + named, table)][:1]
            elif pattern in (CHAT_NAMES, _PROMPT):
                found = [each for each in found if _holds_inputs(each, given + named, table)]
            named += found
    columns = given + [column for column in named if _is_borne_out(column, given + named, table)]
    if (key := find_key(free, "text")) and (role := _role_of_text(table.header, columns, wanted)) not in ("", *settled):
        columns.append(Column(key, role, is_second_choice=True))
    for key in (key for key in free if _NAME_OF_SYSTEM.fullmatch(plain_name(key))):
        if tells_systems_apart(table, key, columns):
            columns.append(Column(key, "system", is_second_choice=True))
    if wanted != "score" and not has_only_scores(columns) and all(column.role != "prediction" for column in columns):
        # Beside gold alone, a score is about the example and not about a system.
        columns = [column for column in columns if column.is_stated or column.role not in ("score", "system")]
    places = {key: place for place, key in enumerate(table.header)}
    return sorted(columns, key=lambda column: places.get(column.key, len(places)))


def values_of(table: Table, key: str) -> list[Any]:
    return [value_at(row.cells, key) for row in table.rows]


def holds_words(table: Table, key: str) -> bool:
    """Whether a column holds anything but numbers, truth values and gaps."""
    return any(is_words(value_at(row.cells, key)) for row in table.rows)


def answers_are_figures(table: Table, columns: Sequence[Column]) -> bool:
    """Whether there are references, and none holds words. Figures may then be outputs too."""
    references = [column for column in columns if column.role == "reference"]
    return bool(references) and not any(holds_words(table, column.key) for column in references)


def tells_systems_apart(table: Table, key: str, columns: Sequence[Column]) -> bool:
    """Whether the same examples come again for each value of a column, in a table that seems to hold one system."""
    roles = [column.role for column in columns]
    given = [column.key for column in columns if column.role in ("id", "source", "reference")]
    if "system" in roles or roles.count("prediction") != 1 or not {"source", "reference"} & set(roles):
        return False
    groups = defaultdict(list)
    for row in table.rows:
        if not isinstance(name := row.cells.get(key), str):
            return False
        groups[name].append(row)
    if not 1 < len(groups) <= len(table.rows) / 2:
        return False
    examples: set[int] = set()
    for rows in sorted(groups.values(), key=len, reverse=True):
        own = {hash(str([value_at(row.cells, each) for each in given])) for row in rows}
        examples = examples or own
        # A few examples may be alike, and a system may lack some.
        if not own <= examples or 2 * len(own) <= max(len(rows), len(examples)):
            return False
    return True


def stated_key(table: Table, name: str) -> str | None:
    """The column or path that a user means by `name`, if the table has it."""
    if (key := find_key(table.header, name)) is not None:
        return key
    for path in dict.fromkeys((name, dotted(name))):
        if not table.rows and any(f"{path}.".startswith(f"{key}.") for key in table.header):
            return path
        if any(value_at(row.cells, path) is not ABSENT for row in table.rows):
            return path
    return None


def _stated_columns(table: Table, stated: Stated, wanted: str) -> list[Column]:
    columns: dict[str, Column] = {}
    for role, name in stated.pairs:
        if (key := stated_key(table, name)) is None:
            continue
        if key not in columns or _takes_over(role, columns[key], table, wanted):
            match = _NAME.fullmatch(key.strip())
            is_own = match and ROLE_OF_WORD.get(match["word"].lower()) == role
            own_name = (match["rest"] or "") if match and is_own else key.strip()
            columns[key] = Column(key, role, own_name if key in table.header else "", is_stated=True)
    scores = [column for column in columns.values() if column.role == "score" and column.key not in table.header]
    # A score is named after the end of its path, unless several end alike, as `match.value` and `f1.value` do.
    if len({column.key.rpartition(".")[2] for column in scores}) < len(scores):
        columns |= {column.key: replace(column, name=column.key) for column in scores}
    return list(columns.values())


def _takes_over(role: str, column: Column, table: Table, wanted: str) -> bool:
    """For a column that is given a second role. A conversation that is read for its reply brings its source along."""
    if "source" in (role, column.role) and any(map(is_chat, values_of(table, column.key))):
        return role != "source"
    return role == wanted


def _by_name(key: str) -> Column | None:
    if plain_name(key) == "document_id":
        return Column(key, "document")
    if not (match := _NAME.fullmatch(key.strip())) or not (role := ROLE_OF_WORD.get(word := match["word"].lower())):
        return None
    rest = match["rest"] or ""
    if role == "score":
        return Column(key, role, rest) if rest else None
    if rest and (role in ("id", "system", "document") or is_about_text(rest)):
        # The address of a medium is its name.
        return Column(key, role, rest) if word in _MEDIA and rest.lower() == "url" else None
    if _FILE.fullmatch(rest) and word not in _MEDIA:
        return None
    return Column(key, role, "" if rest.lower() == "text" else rest)


def _is_borne_out(column: Column, columns: Sequence[Column], table: Table) -> bool:
    rivals = [other for other in columns if other.role == column.role and other != column]
    if column.role == "system":
        # In a conversation, `system` is a prompt. In a table without other outputs, it may hold them.
        values = values_of(table, column.key)
        are_prompts = bool(values) and all(isinstance(each, str) and _SENTENCE.fullmatch(each) for each in values)
        has_outputs = any(other.role in ("prediction", "score") for other in columns) or find_key(table.header, "text")
        return bool(has_outputs) and not are_prompts and all(map(_is_name, values))
    if column.role == "score":
        # A judge's `score_reason` holds words. A few words among numbers are faults, and are refused when read.
        filled = [value for value in values_of(table, column.key) if value not in (ABSENT, None, "")]
        return not filled or any(_is_figure(value) for value in filled)
    if column.role == "document":
        # In summarisation, `document` is the text itself.
        is_outdone = any(plain_name(rival.key) == "document_id" for rival in rivals)
        return not is_outdone and all(map(_is_name, values_of(table, column.key)))
    if column.role not in TEXT_ROLES or not any(_holds_texts(table, rival) for rival in rivals):
        return True
    if column.role != "source" and any(not rival.name and _only_remarks_on(rival, column, table) for rival in rivals):
        return False
    # Beside a column of texts, one of figures describes them, unless the right answers are figures too.
    if column.role == "prediction" and answers_are_figures(table, columns):
        return True
    return _holds_texts(table, column) or not any(
        value not in (ABSENT, None, "") for value in values_of(table, column.key)
    )


def _only_remarks_on(main: Column, other: Column, table: Table) -> bool:
    """`ref_normalized` is no second reference beside `ref`, and `output_reason` no system beside sentences."""
    if _REMARK.fullmatch(other.name) or (other.role == "reference" and _REWRITTEN.fullmatch(other.name)):
        return True
    if len(other.name) < 4 or not other.name.isalpha():
        return False
    own, its = ([len(str(value).split()) for value in values_of(table, each.key) if value] for each in (other, main))
    return bool(own and its) and max(own) <= 2 and fmean(its) >= 4


def _holds_texts(table: Table, column: Column) -> bool:
    """`source` and `target` often name the languages, and a column of figures may say "failed" here and there."""
    values = values_of(table, column.key)
    is_language = column.role != "prediction" and all(
        isinstance(each, str) and _LANGUAGE.fullmatch(each) for each in values
    )
    are_figures = 2 * sum(isinstance(each, dict) and not is_words(each) for each in values) > len(values)
    return not (is_language or are_figures) and any(map(is_words, values))


def is_words(value: Any) -> bool:
    if isinstance(value, list | dict):
        # One level is enough, and JSON may be nested deeper than Python can follow.
        entries = value.values() if isinstance(value, dict) else value
        return any(isinstance(each, list | dict) or is_words(each) for each in entries)
    return isinstance(value, str) and bool(value.strip()) and not _NUMBER.fullmatch(value.strip())


def _is_figure(value: Any) -> bool:
    """`4/5` and `80 points` are meant as figures, so their column is refused and not passed over."""
    if not isinstance(value, str):
        return isinstance(value, bool)
    return is_number(value) or value.lower() in TRUTHS or bool(_WITH_UNIT.fullmatch(value.strip()))


def _is_name(value: Any) -> bool:
    return value in (ABSENT, None) or (isinstance(value, str) and len(value) <= limits.MAX_NAME_CHARACTERS)


def _has_responses_of_batch(table: Table) -> bool:
    return any(isinstance(each, dict) and each.keys() & {"body", "choices"} for each in values_of(table, "response"))


def _holds_inputs(column: Column, columns: Sequence[Column], table: Table) -> bool:
    """A `prompt` or `conversation` may also be a number, the name of a setting, or worded anew for each system."""
    if not (values := [value for value in values_of(table, column.key) if value not in (ABSENT, None, "")]):
        return not table.rows
    plain = (value for value in values if not (is_chat(value) or are_parts(value)))
    texts = (each for value in plain for each in (value if isinstance(value, list) else [value]))
    if any(map(unfit_as_text, texts)) or not any(map(is_words, values)):
        return False
    if tells_systems_apart(table, column.key, columns):
        return False
    system = next((each.key for each in columns if each.role == "system"), None)
    if system is None:
        return True
    inputs = defaultdict(set)
    for name, value in zip(values_of(table, system), values_of(table, column.key), strict=True):
        inputs[str(name)].add(hash(str(value)))
    fullest = max(inputs.values(), key=len)
    return all(own <= fullest for own in inputs.values())


def _tells_rows_apart(column: Column, columns: Sequence[Column], table: Table) -> bool:
    ids = values_of(table, column.key)
    systems = [values_of(table, other.key) for other in columns if other.role == "system"]
    if not all(isinstance(each, str) and each.strip() for each in ids):
        return False
    return len({str(key) for key in zip(ids, *systems, strict=True)}) == len(ids)


def _role_of_text(header: Sequence[str], columns: Sequence[Column], wanted: str) -> str:
    """`text` is the reference in a NeMo manifest. As a table's only text, it is what the table was given as."""
    roles = {column.role for column in columns}
    if "reference" not in roles and ("pred_text" in header or ("audio_filepath" in header and wanted != "prediction")):
        return "reference"
    is_alone = len(header) == len(columns) + 1 and roles.isdisjoint(TEXT_ROLES)
    return wanted if is_alone and wanted in TEXT_ROLES else ""

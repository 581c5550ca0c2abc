"""Makes tags of the fields of samples, such as their subject or difficulty."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import compress
from typing import Any

from scoring.data import CHOICES
from scoring.errors import InputError
from scoring.formats import limits
from scoring.formats.cells import ABSENT, find_key, value_at
from scoring.formats.stated_columns import SKIP, Stated
from scoring.text.logs.records import Log, Sample, TagField

# Where the harnesses keep a sample's fields. A user's path may begin with these.
_ROOTS = ("doc.", "metadata.")
_DEPTH = 3
_VALUES_SHOWN = 4
_LONGEST_DEFAULT = 60
_MOST_DEFAULT_VALUES = 60
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_SAYS_SLICE = re.compile(
    r"(sub)?(subject|category|categories|topic|domain|discipline|field|task|type|genre|difficulty|level|grade"
    r"|language|lang|split|subset|source|dataset|skill|tag)s?"
)
_SAYS_GOLD = re.compile(
    r"(answer|ans|label|target|gold|correct|incorrect|solution|truth|ideal|key|expected|reference|output|completion"
    r"|choice|option|ending|score|verdict)s?"
)
_SAYS_ID = re.compile(r"id|idx|index|ind|uuid|hash")
# With fewer examples for each value, a field can agree with the answers by chance.
_EXAMPLES_PER_VALUE = 3


def refuse_absent_fields(logs: Sequence[Log], columns: str) -> None:
    samples = [sample for log in logs for sample in log.samples]
    for path in _stated(columns, "tag") if samples else ():
        if not any(_texts(_value(sample.fields, path)) for sample in samples):
            known = ", ".join(dict.fromkeys(each for log in logs for each in _paths(log.samples[0].fields))) or "none"
            raise InputError(f"No sample has a field {path!r} to make tags of (--columns). Their fields are: {known}.")


def find_tags(samples: Sequence[Sample], columns: str) -> tuple[list[tuple[str, ...]], dict[str, TagField]]:
    """Each sample's tags, and the fields that are tags or could be."""
    known = dict.fromkeys(path for sample in samples for path in _paths(sample.fields))
    stated, skipped = ([_spelt(path, known) for path in _stated(columns, role)] for role in ("tag", SKIP))
    offered, chosen = {}, {}
    for path in dict.fromkeys([*known, *stated]):
        values = [_texts(_value(sample.fields, path)) for sample in samples]
        distinct = list(dict.fromkeys(text for own in values for text in own))
        could_be = _could_be_tags(distinct, sum(map(bool, values)))
        if could_be or (distinct and path in stated):
            is_default = could_be and path in known and _is_sensible(path, values, samples)
            is_tag = path in stated or (is_default and path not in skipped)
            offered[path] = TagField(is_tag, is_default, distinct[:_VALUES_SHOWN])
            if is_tag:
                chosen[path] = values
    return _named(chosen, len(samples)), offered


def _stated(columns: str, role: str) -> list[str]:
    return [path for own, path in Stated.parse(columns).pairs if own == role]


def _spelt(path: str, known: Mapping[str, None]) -> str:
    return next(filter(None, (find_key(known, each) for each in _readings(path))), path)


def _readings(path: str) -> list[str]:
    return [path, *(path.removeprefix(root) for root in _ROOTS if path.startswith(root))]


def _value(fields: Mapping[str, Any], path: str) -> Any:
    for each in _readings(path):
        if (value := value_at(fields, each if each in fields else find_key(fields, each) or each)) is not ABSENT:
            return value
    return None


def _paths(fields: Mapping[str, Any], depth: int = _DEPTH) -> Iterator[str]:
    for key, value in fields.items():
        if not isinstance(value, dict):
            yield key
        elif depth > 1:
            yield from (f"{key}.{path}" for path in _paths(value, depth - 1))


def _texts(value: Any) -> tuple[str, ...]:
    """A list holds several tags."""
    items = (each for each in (value if isinstance(value, list) else [value]) if each == each)
    texts = (str(each).lower() if isinstance(each, bool) else str(each) for each in items if _is_plain(each))
    return tuple(filter(None, (" ".join(text.split()) for text in texts)))


def _is_plain(value: Any) -> bool:
    return isinstance(value, str | int | float)


def _could_be_tags(distinct: Sequence[str], examples: int) -> bool:
    is_short = all(len(text) <= limits.MAX_NAME_CHARACTERS // 2 and text.isprintable() for text in distinct)
    return is_short and 1 < len(distinct) <= min(examples - 1, limits.MAX_TAGS // 10)


def _is_sensible(path: str, values: Sequence[tuple[str, ...]], samples: Sequence[Sample]) -> bool:
    """Whether a field is a tag unasked. Tags are shown where references are hidden, so none may tell the answer."""
    words = [word.lower() for word in _WORD.findall(path)]
    if any(_SAYS_GOLD.fullmatch(word) or _SAYS_ID.fullmatch(word) for word in words):
        return False
    # In a group of tasks, only some samples may have it.
    values, samples = list(compress(values, values)), list(compress(samples, values))
    distinct = {text for own in values for text in own}
    if len(distinct) > _MOST_DEFAULT_VALUES or max(map(len, distinct)) > _LONGEST_DEFAULT:
        return False
    if _repeats_answers(values, samples) or _repeats_tags(values, samples):
        return False
    if words and _SAYS_SLICE.fullmatch(words[-1]):
        return not _decides_answers(values, samples)
    is_words = not any(map(_needs_field_name, distinct)) and all(len(own) <= 1 for own in values)
    has_few = len(distinct) * _EXAMPLES_PER_VALUE <= len(samples)
    return is_words and has_few and not _decides_answers(values, samples) and not _is_asked(values, samples)


def _repeats_answers(values: Sequence[tuple[str, ...]], samples: Sequence[Sample]) -> bool:
    def repeats(own: tuple[str, ...], sample: Sample) -> bool:
        answers = {text.strip().casefold() for text in sample.example.references}
        return any(text.casefold() in answers for text in own)

    return 2 * sum(map(repeats, values, samples)) > len(values)


def _repeats_tags(values: Sequence[tuple[str, ...]], samples: Sequence[Sample]) -> bool:
    """As MMLU's subject does, in a set whose examples are tagged with their subtasks."""
    tags = [sample.example.tags for sample in samples]
    return len(set(zip(values, tags, strict=True))) == len(set(values)) == len(set(tags))


def _decides_answers(values: Sequence[tuple[str, ...]], samples: Sequence[Sample]) -> bool:
    """Whether examples with the same value have the same answer, or have it at the same place among their choices."""
    texts, places = defaultdict(set), defaultdict(set)
    for own, example in zip(values, (sample.example for sample in samples), strict=True):
        choices = example.facts.get(CHOICES, ())
        texts[own].add(example.references)
        places[own].add(tuple(at for at, choice in enumerate(choices) if choice in example.references))
    # The epochs of one example share both their fields and their answer.
    examples = len({sample.example.group or at for at, sample in enumerate(samples)})
    return len(texts) * _EXAMPLES_PER_VALUE <= examples and any(
        all(len(own) == 1 for own in answers.values()) and len(set().union(*answers.values())) > 1
        for answers in (texts, places)
    )


def _is_asked(values: Sequence[tuple[str, ...]], samples: Sequence[Sample]) -> bool:
    """Whether it is a part of the question, such as one of its choices."""

    def is_in(own: tuple[str, ...], sample: Sample) -> bool:
        example = sample.example
        return all(any(each in text for text in (*example.sources, *example.facts.get(CHOICES, ()))) for each in own)

    return all(map(is_in, values, samples))


def _needs_field_name(text: str) -> bool:
    return len(text) == 1 or text in ("true", "false") or not any(map(str.isalpha, text))


def _field_name(path: str) -> str:
    return next((key for key in reversed(path.split(".")) if not key.isdigit()), path)


def _named(chosen: Mapping[str, Sequence[tuple[str, ...]]], examples: int) -> list[tuple[str, ...]]:
    """A tag is its value, as in a table. One that would say nothing, or that two fields have, names its field too."""
    uses = Counter(text for values in chosen.values() for text in {text for own in values for text in own})

    def tag(path: str, text: str) -> str:
        return f"{_field_name(path)}: {text}" if uses[text] > 1 or _needs_field_name(text) else text

    return [tuple(tag(path, text) for path in chosen for text in chosen[path][at]) for at in range(examples)]

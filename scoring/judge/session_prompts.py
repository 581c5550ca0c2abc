"""Puts a session's item to a model, with the classes, severities and guidelines that its people get."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from scoring.judge.material import described
from scoring.judge.prompts import strict_object
from scoring.judge.questions import Question

IN_OUTPUT, IN_SOURCE = "output", "source"
PLACES, TIE = ("A", "B"), "tie"
_AROUND = ("before", "after")

_ONE = "You rate one output of a system that writes text, as a careful professional rater would."
_PAIR = (
    "You compare two outputs for the same input, as a careful professional rater would. They are in the fields "
    '"output_A" and "output_B". Their order means nothing, and neither does their length by itself.'
)
_DOCUMENT = (
    'The fields "before" and "after" hold the neighbouring segments of the same document, in their order. Use them to '
    "understand this segment, and to see whether it is consistent with them. Do not rate them."
)
_REASON = '- "reason": one to three sentences in English that explain your rating.'
_ERRORS = """\
- "errors": a list with one object for each error, empty if you find none. Each object has these keys:
  "text" is the faulty part, copied exactly, with enough words to occur only once.
  "in" is "output" if you copied that from the output. For content that the output leaves out, it is "source" and you \
copy the words from the source, or leave "text" empty if there are none to copy."""
_CLASS = '  "class" is the most specific of the classes above that fits.'
_SEVERITY = '  "severity" is one of the severities above.'
_SCORE = '- "score": a number for the output as a whole, from 0 (nonsense) to 100 (faultless).'
_BETTER = '- "better": "A" or "B" for the better output, or "tie" if neither is better.'
_USUAL_SEVERITIES = {
    "neutral": "worth noting, but no error",
    "minor": "noticeable, but the meaning is intact",
    "major": "the meaning changes or is hard to follow",
    "critical": "the output is unusable or could do harm",
}


@dataclass(frozen=True)
class ClassChoice:
    slug: str
    path: str
    description: str = ""


@dataclass(frozen=True)
class SeverityChoice:
    slug: str
    name: str
    weight: float


@dataclass(frozen=True)
class Briefing:
    """What a session asks of each item. Without `offered` severities it asks for no errors."""

    compares: bool = False
    scores: bool = False
    classes: tuple[ClassChoice, ...] = ()
    offered: tuple[SeverityChoice, ...] = ()
    # The taxonomy's other severities. They are not asked for, but are understood.
    others: tuple[SeverityChoice, ...] = ()
    guidelines: str = ""


@dataclass(frozen=True)
class Neighbour:
    """A segment of the same document, with an output for each of the item's."""

    source: str
    outputs: Sequence[str]


def item_questions(
    briefing: Briefing,
    context: Mapping[str, Any],
    outputs: Sequence[str],
    before: Sequence[Neighbour] = (),
    after: Sequence[Neighbour] = (),
) -> list[Question]:
    """One for a single output. A pair is asked as it is given, and then the other way round."""
    orders = [{"output_A": 0, "output_B": 1}, {"output_A": 1, "output_B": 0}] if briefing.compares else [{"output": 0}]
    questions = []
    for order in orders:
        around = {
            side: [{"source": each.source, **_placed(each.outputs, order)} for each in neighbours]
            for side, neighbours in zip(_AROUND, (before, after), strict=True)
            if neighbours
        }
        material = {**around, **context, **_placed(outputs, order)}
        questions.append(Question(_instructions(briefing, tuple(material)), material, _schema(briefing)))
    return questions


def _placed(outputs: Sequence[str], order: Mapping[str, int]) -> dict[str, str]:
    return {field: outputs[place] for field, place in order.items()}


@lru_cache(maxsize=64)
def _instructions(briefing: Briefing, fields: tuple[str, ...]) -> str:
    classes = [f"- {_quoted(each.path)}: {each.description}".removesuffix(": ") for each in briefing.classes]
    severities = [
        f"- {_quoted(each.slug)}: {_USUAL_SEVERITIES.get(each.name.casefold(), each.name)} (penalty {each.weight:g})"
        for each in briefing.offered
    ]
    # A server may ignore the schema, so the instructions describe it too.
    keys = [
        _REASON,
        *([_ERRORS, *([_CLASS] if classes else []), _SEVERITY] if severities else []),
        *([_SCORE] if briefing.scores else []),
        *([_BETTER] if briefing.compares else []),
    ]
    sections = {
        "Follow these guidelines of the study:": briefing.guidelines.strip().splitlines(),
        "The classes of errors are:": classes,
        "The severities of errors are:": severities,
    }
    parts = [
        _PAIR if briefing.compares else _ONE,
        *("\n".join([heading, *lines]) for heading, lines in sections.items() if lines),
        *([_DOCUMENT] if set(_AROUND) & set(fields) else []),
        described(fields),
        "\n".join(["Reply with one JSON object and nothing else. It has these keys:", *keys]),
    ]
    return "\n\n".join(parts)


def _quoted(name: str) -> str:
    return json.dumps(name, ensure_ascii=False)


@lru_cache(maxsize=8)
def _schema(briefing: Briefing) -> dict[str, Any]:
    error = {
        "text": {"type": "string"},
        "in": _one_of([IN_OUTPUT, IN_SOURCE]),
        **({"class": _one_of([each.path for each in briefing.classes])} if briefing.classes else {}),
        "severity": _one_of([each.slug for each in briefing.offered]),
    }
    return strict_object(
        {
            "reason": {"type": "string"},
            **({"errors": {"type": "array", "items": strict_object(error)}} if briefing.offered else {}),
            **({"score": {"type": "number"}} if briefing.scores else {}),
            **({"better": _one_of([*PLACES, TIE])} if briefing.compares else {}),
        }
    )


def _one_of(names: Sequence[str]) -> dict[str, Any]:
    return {"type": "string", "enum": list(dict.fromkeys(names))}

"""Asks for a score under a rubric: the instructions, and the shape of the reply."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from scoring.judge.material import described, has_input
from scoring.judge.questions import Question
from scoring.judge.rubrics import Rubric
from scoring.judge.verdicts import has_score

# It is in the signature. Raise it with any change of wording here, in `material.py` or in a built-in rubric.
VERSION = 1

_ROLE = "You judge one output of a system that writes text. Score it from 0 (worst) to 100 (best) by this rubric."
# By whether there is an input, and whether there are references.
_EVIDENCE = {
    (True, True): "Check the output against what the system was given. Use the references as a guide.",
    (True, False): "There is no reference. Check the output against what the system was given.",
    (False, True): "You are not shown what the system was given. Check the output against the references.",
    (False, False): "You are shown neither what the system was given nor a reference. Judge what the output shows.",
}
# A server may ignore the schema, so the instructions describe it too.
_REPLY = """\
Reply with one JSON object and nothing else. It has these keys:
- "reason": one to three sentences in English that say why the output deserves its score.
- "errors": a list, empty if you find none, of objects with "text", "class" and "severity".
  "text" is the faulty part of the output, copied exactly, with enough words to occur only once in it. For something \
that the output leaves out, it is "".
  "class" is {classes}.
  "severity" is "major" if the error would mislead or stop a reader, and otherwise "minor".
- "score": a number from 0 to 100."""


def scoring_question(rubric: Rubric, material: Mapping[str, Any]) -> Question:
    return Question(_instructions(rubric, tuple(material)), material, _schema(rubric.classes), is_usable=has_score)


@lru_cache(maxsize=64)
def _instructions(rubric: Rubric, fields: tuple[str, ...]) -> str:
    listed = ", ".join(f'"{path}"' for path in rubric.classes)
    reply = _REPLY.format(classes=f"one of {listed}" if listed else "a short name for the kind of error")
    evidence = _EVIDENCE[has_input(fields), "references" in fields]
    return "\n\n".join([_ROLE, rubric.text, described(fields), evidence, reply])


@lru_cache(maxsize=8)
def _schema(classes: tuple[str, ...]) -> dict[str, Any]:
    error = {
        "text": {"type": "string"},
        "class": {"type": "string", **({"enum": list(classes)} if classes else {})},
        "severity": {"type": "string", "enum": ["minor", "major"]},
    }
    # A model writes the keys in this order, so its score can follow from its reason.
    return strict_object(
        {
            "reason": {"type": "string"},
            "errors": {"type": "array", "items": strict_object(error)},
            "score": {"type": "number"},
        }
    )


def strict_object(properties: Mapping[str, Any]) -> dict[str, Any]:
    """OpenAI's strict mode wants every key required, and no others allowed."""
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}

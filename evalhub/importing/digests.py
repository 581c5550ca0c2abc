"""Fingerprints of content, by which a repeated import is recognised. Stored ones must stay valid: keep the recipe."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from typing import Any

from scoring.data import Example, Output


def gold_digest(examples: Sequence[Example]) -> str:
    return _digest(
        [item.references, item.group, item.document, item.facts, [relation.to_json() for relation in item.relations]]
        for item in examples
    )


def outputs_digest(outputs: Sequence[Output | None]) -> str:
    return _digest(output and [output.text, output.data] for output in outputs)


def _digest(items: Iterable[Any]) -> str:
    digest = hashlib.sha256()
    encode = json.JSONEncoder(sort_keys=True).encode
    for item in items:
        digest.update(encode(item).encode() + b"\n")
    return digest.hexdigest()

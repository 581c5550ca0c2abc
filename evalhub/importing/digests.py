"""Fingerprints of content, by which a repeated import is recognised. Stored ones must stay valid: keep the recipe."""

import hashlib
import json
from collections.abc import Iterable, Sequence

from scoring.data import Example, Output

_as_json = json.JSONEncoder(sort_keys=True).encode


def gold_digest(examples: Sequence[Example]) -> str:
    return _digest(
        _as_json([item.references, item.group, item.document, item.facts, [each.to_json() for each in item.relations]])
        for item in examples
    )


def outputs_digest(outputs: Sequence[Output | None]) -> str:
    return _digest(map(_output_as_json, outputs))


def _output_as_json(output: Output | None) -> str:
    if output and output.data is None:
        # The same as below. A lone string is encoded several times as fast as a list.
        return f"[{_as_json(output.text)}, null]"
    return _as_json(output and [output.text, output.data])


def _digest(lines: Iterable[str]) -> str:
    digest = hashlib.sha256()
    for line in lines:
        digest.update(f"{line}\n".encode())
    return digest.hexdigest()

"""A system's rankings as a JSON value for each query or round."""

import json
from collections.abc import Sequence
from typing import Any

from scoring.data import Example, SystemOutputs
from scoring.errors import InputError
from scoring.formats.output_lists import as_file
from scoring.ranking.formats import visdial
from scoring.ranking.formats.nested_json import NestedRun
from scoring.ranking.questions import is_query


def read_list(name: str, values: Sequence[Any], examples: Sequence[Example]) -> SystemOutputs:
    pairs = enumerate(zip(values, examples, strict=True), 1)
    given = [(number, value, example.facts) for number, (value, example) in pairs if value is not None]
    if is_query(examples[0]):
        run = {facts["id"]: _scored_documents(number, value) for number, value, facts in given}
        return NestedRun().read_outputs(name, as_file(json.dumps(run)), examples, "")
    entries = [
        {**_ranks(number, value), "image_id": facts["image_id"], "round_id": facts["round_id"]}
        for number, value, facts in given
    ]
    return visdial.read_submission(name, as_file(json.dumps(entries)), examples, "", subset=True)


def _scored_documents(number: int, value: Any) -> dict[str, Any]:
    if isinstance(value, dict):
        return value
    if isinstance(value, list) and all(type(each) in (str, int) for each in value):
        scores = {str(document): -rank for rank, document in enumerate(value)}
        if len(scores) == len(value):
            return scores
    raise InputError(f"Output {number:,} must list different documents, best first, or give each document a score.")


def _ranks(number: int, value: Any) -> dict[str, Any]:
    """A bare list could be ranks, scores or an order of candidates."""
    if not isinstance(value, dict):
        raise InputError(f'Output {number:,} must be {{"ranks": […]}} or {{"scores": […]}}, by candidate.')
    return value

"""Makes an example and an output of each document, by the task's type of output."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

from scoring.data import Example, Output
from scoring.formats.json_text import storable
from scoring.text.logs.lm_eval.choices import read_question, right_choices
from scoring.text.logs.lm_eval.lines import Document, as_list, as_number, as_text
from scoring.text.logs.lm_eval.reports import Key
from scoring.text.logs.records import SCORED, Sample

Reasons = dict[Key, str]
# An image in a document is logged as Python prints it, with its place in memory.
_ADDRESS = re.compile(r" at 0x[0-9A-Fa-f]+>")
_LONGEST_REASON = 2000


def read_samples(documents: Sequence[Document], config: Mapping[str, Any]) -> list[tuple[Sample, Reasons]]:
    """Each with the reasons of its scores: what was scored, where that is not the output as it is shown."""
    if _is_multiple_choice(documents, config):
        questions = [read_question(document, config) for document in documents]
        return [
            (
                _sample(question.document, question.example(right), question.output()),
                {key: why for key in question.document.values if (why := question.reasons().get(key[0]))},
            )
            for question, right in zip(questions, right_choices(questions, config), strict=True)
        ]
    return [_generated(each, config) if _is_generated(each) else (_weighed(each), {}) for each in documents]


def _is_multiple_choice(documents: Sequence[Document], config: Mapping[str, Any]) -> bool:
    if any(request.continuation is None for document in documents for request in document.requests):
        return False
    return config.get("output_type") == "multiple_choice" or any(len(each.requests) > 1 for each in documents)


def _is_generated(document: Document) -> bool:
    request = document.requests[0]
    return len(request.arguments) > 1 and request.continuation is None


def _sample(document: Document, example: Example, output: Output) -> Sample:
    # A chat template or other shots change the prompt, but not the document.
    identity = _ADDRESS.sub(">", json.dumps(document.fields, sort_keys=True)) if document.fields else ""
    return Sample(example, output, document.fields, identity, document.line)


def _generated(document: Document, config: Mapping[str, Any]) -> tuple[Sample, Reasons]:
    request = document.requests[0]
    prompt, facts = request.prompt
    # The harness scores a reply that it did not get as an empty one.
    reply = as_text(request.replies[0]) if request.replies else ""
    source = f"{len(request.replies)} replies" if len(request.replies) > 1 else "the reply"
    reasons = {}
    for metric, name in document.values:
        answer = document.filtered[name]
        text = as_text(answer[0] if isinstance(answer, list) and len(answer) == 1 else answer)
        if answer is not None and (text.strip() != reply.strip() or len(request.replies) > 1):
            shown = storable(text[:_LONGEST_REASON]) + "…" * (len(text) > _LONGEST_REASON)
            reasons[metric, name] = f"Taken from {source}: {shown}"
    example = Example((prompt,), _targets(document, config), facts={"id": document.id, **facts})
    return _sample(document, example, Output(reply)), reasons


def _targets(document: Document, config: Mapping[str, Any]) -> tuple[str, ...]:
    target, choices = document.target, config.get("doc_to_choice")
    choices = document.fields.get(choices) if isinstance(choices, str) else choices
    if isinstance(choices, list):
        target = next((choice for at, choice in enumerate(choices) if str(at) == str(target)), target)
    elif isinstance(config.get("doc_to_target"), int):
        # A task that checks the reply itself, as IFEval does, gives a number only because a target is required.
        return ()
    listed = as_list(target)
    is_text = isinstance(target, str) and target in document.fields.values()
    are_several = listed is not None and not is_text and all(isinstance(each, str) for each in listed)
    return tuple(filter(None, (as_text(each).strip() for each in ((listed or ()) if are_several else [target]))))


def _weighed(document: Document) -> Sample:
    """The model wrote nothing. It only said how likely it finds a continuation, or a whole text."""
    request = document.requests[0]
    (prompt, facts), text = request.prompt, f"Log-likelihood {request.loglikelihood:.4f}"
    reply = request.replies[0] if request.replies else None
    if isinstance(reply, list) and len(reply) > 1:
        text += f", {'and' if as_number(reply[1]) else 'not'} the model's first choice"
    references = (request.continuation.strip(),) if request.continuation else ()
    # Text metrics would mean nothing here, even if no score of the harness can be kept.
    example = Example((prompt,), references, facts={"id": document.id, **facts, SCORED: True})
    return _sample(document, example, Output(text))

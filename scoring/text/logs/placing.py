"""Puts a system's outputs and scores in the order of a set's examples, and says where its log differs from them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from scoring.data import CHOICES, Example, OutsideScore, SystemOutputs
from scoring.errors import InputError
from scoring.formats.json_text import storable
from scoring.formats.messages import TURNS
from scoring.text.logs.records import INPUT, OF_LOGGED, TEMPLATED
from scoring.text.logs.shuffled_choices import with_choices
from scoring.text.unordered import Places, at_places, score_at_places

# Fewer than one in this many.
_FEW = 4
# For each example of a set, that example as a log has it.
Asked = Sequence[Example | None]


def id_of(example: Example) -> str:
    return str(example.facts["id"])


def answers_of(example: Example) -> set[str]:
    return {text.strip() for text in example.usable_references}


def placed(system: SystemOutputs, places: Places, asked: Asked, shown: Sequence[Example]) -> SystemOutputs:
    outputs = at_places(system.outputs, places)
    for at, (output, own) in enumerate(zip(outputs, asked, strict=True)):
        if output and own and _has_other_choices(own, shown[at]):
            outputs[at] = with_choices(output, own.facts.get(CHOICES, ()), shown[at].facts.get(CHOICES, ()))
    logged = _of_partial(system) if None in places else system.scores
    scores = [replace(score_at_places(score, places), is_logged=True) for score in logged]
    kept = [score for score in scores if score.whole is not None or any(each is not None for each in score.values)]
    return replace(system, outputs=outputs, scores=kept)


def differences(asked: Mapping[str, Asked], shown: Sequence[Example]) -> list[str]:
    """Warnings of systems that had the same examples put in another way.

    Other shots or instructions change nearly all prompts. Where only a few differ, the questions do, which is refused.
    """
    tests = {
        "prompts": _has_other_prompt,
        "right answers": _has_other_answers,
        "choices, or had them under other letters,": _has_other_choices,
    }
    warnings = []
    for system, examples in asked.items():
        pairs = [(own, other) for own, other in zip(examples, shown, strict=True) if own]
        for what, differs in tests.items():
            if ids := [id_of(own) for own, other in pairs if differs(own, other)]:
                if differs is _has_other_prompt and len(ids) * _FEW < len(pairs):
                    raise InputError(
                        f"The log of {system} has another input for the example {ids[0]} than the others of its set, "
                        "so the models were not asked the same. Give these logs apart."
                    )
                warnings.append(f"{system} had other {what} than the set shows: {len(ids):,}, first at id {ids[0]}.")
    return warnings


def _of_partial(system: SystemOutputs) -> list[OutsideScore]:
    """A partial run is marked as one wherever it is shown, so its means can stand in the columns of the others'."""
    names = {score.name for score in system.scores}
    kept = (score for score in system.scores if score.name + OF_LOGGED not in names)
    return [replace(score, name=score.name.removesuffix(OF_LOGGED)) for score in kept]


def _has_other_prompt(own: Example, shown: Example) -> bool:
    """It is no news that two chat templates make two prompts."""
    has_template = any(key in example.facts for key in (TEMPLATED, TURNS) for example in (own, shown))
    return INPUT in shown.facts and not has_template and tuple(map(storable, own.sources)) != shown.sources


def _has_other_choices(own: Example, shown: Example) -> bool:
    return bool(own.facts.get(CHOICES) != shown.facts.get(CHOICES))


def _has_other_answers(own: Example, shown: Example) -> bool:
    return any(own.references) and any(shown.references) and answers_of(own).isdisjoint(answers_of(shown))

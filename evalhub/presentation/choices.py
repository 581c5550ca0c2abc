"""The choices of a multiple-choice question, and what one system made of them."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from string import ascii_uppercase
from typing import Any

from scoring.data import CHOICES

# Of a longer list, an output shows only the likeliest, the chosen and the right ones.
_LIKELIEST = 6


@dataclass(frozen=True)
class Choice:
    key: str
    # Empty where the choice is only its letter, because the prompt has the text.
    text: str
    # `None` where the gold is not known or not shown.
    right: bool | None
    chosen: bool = False
    # The scores that took this choice although another is likelier, as `acc_norm` may.
    chosen_by: tuple[str, ...] = ()
    loglikelihood: float | None = None


def choices_of(facts: Mapping[str, Any], references: Sequence[str]) -> list[Choice]:
    """Only `references` tell the right ones, so nothing is marked where those are hidden."""
    if not (texts := [str(text).strip() for text in facts.get(CHOICES, ())]):
        return []
    gold = {reference.strip() for reference in references if reference.strip()}.intersection(texts)
    keys = ascii_uppercase if len(texts) <= len(ascii_uppercase) else map(str, range(1, len(texts) + 1))
    return [
        Choice(key, "" if text in (key, f"({key})") else text, text in gold if gold else None)
        for key, text in zip(keys, texts, strict=False)
    ]


def answered(choices: Sequence[Choice], data: Mapping[str, Any]) -> list[Choice]:
    """The choices to show under an output with this `Output.data`. Without log-likelihoods, only the chosen ones."""
    chosen, likelihoods = set(data.get("chosen", ())), data.get("loglikelihoods") or ()
    if len(likelihoods) != len(choices):
        return [replace(choice, chosen=True) for at, choice in enumerate(choices) if at in chosen]
    known = [at for at, value in enumerate(likelihoods) if value is not None]
    likeliest = sorted(known, key=lambda at: -likelihoods[at])[:_LIKELIEST]
    takers: dict[int, tuple[str, ...]] = defaultdict(tuple)
    for score, at in data.get("chosen_by", {}).items():
        takers[at] += (score,)
    return [
        replace(choice, chosen=at in chosen, chosen_by=takers[at], loglikelihood=likelihoods[at])
        for at, choice in enumerate(choices)
        if at in chosen or takers[at] or at in likeliest or choice.right
    ]


def choices_cell(facts: Mapping[str, Any]) -> str:
    """As a JSON list, since a choice may hold any separator."""
    return json.dumps(facts[CHOICES], ensure_ascii=False) if CHOICES in facts else ""


def choices_json(facts: Mapping[str, Any]) -> dict[str, Any]:
    return {"choices": facts[CHOICES]} if CHOICES in facts else {}

"""The normalisers on offer, and how a set's options name one."""

from collections.abc import Iterable, Mapping
from typing import Any

from scoring.errors import InputError

NONE, BASIC, ENGLISH, MULTILINGUAL = NORMALIZERS = ("none", "basic", "english", "multilingual")
# The metrics that have the option `normalize`.
ERROR_RATES = ("wer", "wer_ins", "wer_del", "wer_sub", "cer")

Options = Mapping[str, Mapping[str, Any]]


def checked_normalizer(name: str) -> str:
    if (spelt := name.strip().lower()) not in NORMALIZERS:
        raise InputError(f"There is no normaliser named {name!r}. Choose from: {', '.join(NORMALIZERS)}.")
    return spelt


def named_normalizer(options: Options, metrics: Iterable[str] = ERROR_RATES) -> str:
    """That of the first of the `metrics` whose options name one."""
    return next((str(own["normalize"]) for name in metrics if "normalize" in (own := options.get(name, {}))), "")


def with_normalizer(options: Options, name: str, metrics: Iterable[str] = ERROR_RATES) -> Options:
    return {**options, **{each: {**options.get(each, {}), "normalize": checked_normalizer(name)} for each in metrics}}


def without_normalizer(options: Options) -> Options:
    others = {name: {key: own[key] for key in own if key != "normalize"} for name, own in options.items()}
    return {name: own for name, own in others.items() if own}

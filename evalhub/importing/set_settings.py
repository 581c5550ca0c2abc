"""What an import does to a set's metrics, languages, tokeniser and metric options."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from django.db import transaction

from evalhub.benchmarks.flat_settings import flatten, unflatten
from evalhub.benchmarks.loading import load_examples
from evalhub.benchmarks.metric_checks import has_logged_scores, set_lacks
from evalhub.benchmarks.models import EvalSet
from evalhub.scores import scheduling
from scoring import registry
from scoring.comet.choosing import with_model
from scoring.comet.models import Model
from scoring.data import Dataset, Settings
from scoring.evaluation.needs import can_feed
from scoring.formats.normalizer_names import ERROR_RATES, with_normalizer

_LABELS = {"source_lang": "the source language", "lang": "the output language", "tokenize": "the tokeniser"}
_LABELS |= {f"{name}.normalize": "the normaliser" for name in ERROR_RATES}


def import_settings(eval_set: EvalSet, dataset: Dataset, *, is_first_gold: bool) -> tuple[list[str], list[str]]:
    """Queues the scoring, and returns the changes and the warnings. Call it with the set locked.

    Metrics are only added. A setting that a manager has changed gives way only to a value that no import stated before.
    """
    if is_first_gold and eval_set.media_names and not dataset.media_names:
        dataset = _with_defaults_of_stored(eval_set, dataset)
    values, changes, warnings = _flat(eval_set.source_lang, eval_set.settings), [], []
    # What nobody has stated never changes a score that the set has.
    is_scored = any(name.partition(".")[0] in eval_set.metrics for name in dataset.assumed)
    for name, value in _flat(dataset.source_lang, dataset.settings).items():
        if name in dataset.assumed:
            if not is_scored:
                values.setdefault(name, value)
            continue
        label, earlier = _LABELS.get(name, f"the option {name}"), eval_set.imported_settings.get(name, [])
        is_other = name not in values or values[name] != value
        if is_other and value in earlier and values.get(name) != earlier[-1]:
            warnings.append(f"{eval_set.slug}: {label} stays as it was changed under Settings, instead of {value}.")
            continue
        if is_other:
            changes.append(f"{label} is now {value}")
        values[name] = value
        eval_set.imported_settings[name] = [*(each for each in earlier if each != value), value]
    eval_set.source_lang = values.get("source_lang", "")
    eval_set.save(update_fields=["source_lang", "imported_settings"])

    before = list(eval_set.metrics)
    begins = is_first_gold or not eval_set.metrics
    stated = () if "metrics" in dataset.assumed else dataset.metrics
    metrics = _with_metrics(eval_set, stated or (_defaults(eval_set, dataset) if begins else ()))
    scheduling.configure_set(eval_set=eval_set, metrics=metrics, settings=unflatten(values))
    if reasons := eval_set.reasons_to_announce:
        warnings.append(
            f"{eval_set.slug} is still scored with the defaults of an earlier release. {' '.join(reasons)} "
            "A manager can rescore it on its page."
        )
    # The error rates share their normaliser, so its change is told once.
    return list(dict.fromkeys(changes)) + _told(eval_set, before), list(dict.fromkeys(warnings))


@transaction.atomic
def add_metrics(eval_set: EvalSet, names: Sequence[str], normalize: str = "", model: Model | None = None) -> list[str]:
    """Queues the scoring, and returns the changes. `normalize` is for WER and CER, and `model` for COMET."""
    eval_set = EvalSet.objects.select_for_update().get(pk=eval_set.pk)
    before, settings, changes = eval_set.metrics, eval_set.settings, []
    if normalize and (options := with_normalizer(settings.options, normalize)) != settings.options:
        settings, changes = replace(settings, options=options), [f"the normaliser is now {normalize}"]
    if model and (chosen := with_model(settings, model)) != settings:
        settings, changes = chosen, [*changes, f"the option comet.model is now {model.given}"]
    scheduling.configure_set(eval_set=eval_set, metrics=_with_metrics(eval_set, names), settings=settings)
    return changes + _told(eval_set, before)


def _with_defaults_of_stored(eval_set: EvalSet, dataset: Dataset) -> Dataset:
    """References that come after their audio make a set of speech too."""
    whole = replace(
        dataset,
        examples=list(load_examples(eval_set).values()),
        source_lang=dataset.source_lang or eval_set.source_lang,
        settings=replace(dataset.settings, lang=dataset.settings.lang or eval_set.lang),
    )
    return eval_set.task.get_kind().with_defaults(whole)


def _defaults(eval_set: EvalSet, dataset: Dataset) -> Sequence[str]:
    """Those of the task's metrics that the set can feed, or else those that its files or its kind suggest."""
    task, known, lacking = eval_set.task, registry.metrics(), set_lacks(eval_set)
    fed = [name for name in task.metrics if name not in known or can_feed(known[name], lacking)]
    if has_logged_scores(eval_set):
        return fed
    return fed or dataset.metrics or task.get_kind().default_metrics(dataset.examples)


def _with_metrics(eval_set: EvalSet, names: Sequence[str]) -> list[str]:
    return list(dict.fromkeys([*eval_set.metrics, *names]))


def _told(eval_set: EvalSet, before: list[str]) -> list[str]:
    return [f"it is now scored with {', '.join(eval_set.metrics)}"] if eval_set.metrics != before else []


def _flat(source_lang: str, settings: Settings) -> dict[str, Any]:
    return ({"source_lang": source_lang} if source_lang else {}) | flatten(settings)

"""The last step of reading a set: the user's options override the files', and all that will be stored is checked."""

import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from scoring import registry
from scoring.data import Dataset, Example, Settings
from scoring.errors import InputError
from scoring.evaluation.references import with_references
from scoring.formats import limits
from scoring.formats.inputs import ReadOptions
from scoring.formats.names import checked_name, first_spellings, name_key
from scoring.formats.tokenizer_names import choose_tokenizer
from scoring.human.formats.records import RatedDataset
from scoring.metric import Need


def checked_settings(settings: Settings, metrics: Sequence[str], kind: str) -> Settings:
    """`settings` in their standard spelling, once every metric has accepted its options."""
    if len(settings.lang) > limits.MAX_LANGUAGE_CHARACTERS or not settings.lang.isprintable():
        raise InputError(f"{settings.lang[:40]!r} is not a language code such as de or zh-Hant.")
    if not isinstance(settings.options, dict) or not all(isinstance(own, dict) for own in settings.options.values()):
        raise InputError('Metric options must be an object per metric, as in {"bleu": {"lowercase": true}}.')
    checked = Settings(
        lang=settings.lang.strip(),
        tokenize=settings.tokenize and choose_tokenizer(settings.tokenize, settings.lang),
        options={name.strip().lower(): own for name, own in settings.options.items()},
    )
    for name in registry.metric_names([*metrics, *checked.options], kind):
        registry.create_metric(name, checked)
    return checked


def finish(dataset: Dataset, options: ReadOptions) -> Dataset:
    if options.reference and not isinstance(dataset, RatedDataset):
        raise InputError("A system can be made the reference (--reference) only in a file of ratings.")
    if isinstance(dataset, RatedDataset) and not dataset.reference_names and _need_references(options.metrics):
        raise InputError("has no references for metrics. Name a system as one (--reference).", file=dataset.file)
    if options.only_references:
        dataset = with_references(dataset, options.only_references)
    metrics = registry.metric_names(options.metrics or dataset.metrics, dataset.kind)
    kind = registry.get_kind(dataset.kind)
    metrics = kind.metric_choice.complete(metrics, kind.default_metrics(dataset.examples))
    kind.metric_choice.check(metrics, lambda: dataset.examples)
    stated = dataset.settings
    settings = Settings(options.lang or stated.lang, options.tokenize or stated.tokenize, stated.options)
    dataset = replace(dataset, examples=_with_one_spelling(dataset.examples))
    tags = {tag for example in dataset.examples for tag in example.tags}
    if len(tags) > limits.MAX_TAGS:
        raise InputError(f"has {len(tags):,} different tags; the limit is {limits.MAX_TAGS:,}.", file=dataset.name)
    for tag in tags:
        checked_name(tag, "tag")
    for stream in (*dataset.source_names, *dataset.media_names, *dataset.reference_names):
        checked_name(stream, "file")
    if any(unicodedata.category(character) == "Cs" for character in dataset.description):
        raise InputError("has a description that is not valid Unicode.", file=dataset.name)
    systems = [replace(system, name=checked_name(system.name, "system")) for system in dataset.systems]
    for _, spellings in groupby(sorted((system.name for system in systems), key=name_key), name_key):
        if len(alike := list(spellings)) > 1:
            named = " and ".join(map(repr, dict.fromkeys(alike)))
            raise InputError(f"has {len(alike)} systems named {named}. Rename one.", file=dataset.name)
    checked = replace(
        dataset,
        name=checked_name(dataset.name, "set"),
        title=dataset.title.strip() and checked_name(dataset.title, "set"),
        source_lang=checked_settings(Settings(lang=options.source_lang or dataset.source_lang), (), dataset.kind).lang,
        systems=systems,
        metrics=metrics,
        settings=checked_settings(settings, metrics, dataset.kind),
        formats=dataset.formats | {file: label for system in systems for file, label in system.formats.items()},
        warnings=dataset.warnings + [warning for system in systems for warning in system.warnings],
    )
    return kind.with_defaults(checked, options.normalize)


def with_rubric(dataset: Dataset, rubric: str) -> Dataset:
    """A set of a kind that the judge cannot score stays as it is."""
    if not rubric or "judge" not in registry.metrics(dataset.kind):
        return dataset
    if not registry.is_ours("judge"):
        raise InputError("A rubric is for the built-in metric judge, and a plug-in has taken that name.")
    stated = checked_settings(Settings(options=dataset.settings.options), (), dataset.kind).options
    options = {**stated, "judge": {**stated.get("judge", {}), "rubric": rubric}}
    return replace(dataset, settings=replace(dataset.settings, options=options))


def _need_references(names: Sequence[str]) -> bool:
    return any(Need.REFERENCES in registry.metrics()[name].needs for name in registry.metric_names(names))


def _with_one_spelling(examples: list[Example]) -> list[Example]:
    """Of each tag and each document."""
    tags = first_spellings(tag for example in examples for tag in example.tags)
    documents = first_spellings(example.document for example in examples)
    if all(given == kept for names in (tags, documents) for given, kept in names.items()):
        return examples
    return [
        replace(each, tags=tuple(dict.fromkeys(tags[tag] for tag in each.tags)), document=documents[each.document])
        for each in examples
    ]

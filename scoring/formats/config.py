"""A set's optional configuration file: VizSeq's keys, and ours for languages and metric options."""

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from scoring import registry
from scoring.data import Dataset, Settings
from scoring.errors import InputError
from scoring.formats.files import InputFile, NotText
from scoring.formats.inputs import ReadOptions
from scoring.formats.json_text import parse_json
from scoring.formats.normalizer_names import Options, with_normalizer
from scoring.formats.scripts import is_tokenised, reference_sample

_VIZSEQ_NAME = "__vizseq_cfg__.json"
CONFIG_NAMES = (_VIZSEQ_NAME, "__cfg__.json")

_MAX_BYTES = 2**20
_KEYS: dict[str, tuple[type, str]] = {
    "task_name": (str, "text"),
    "description": (str, "text"),
    "metrics": (list, "a list of metric names"),
    "tokenization": (str, "text"),
    "normalize": (str, "text"),
    "lang": (str, "text"),
    "source_lang": (str, "text"),
    "options": (dict, "an object with the options of each metric"),
}


def configure(dataset: Dataset, file: InputFile) -> Dataset:
    """Apply the configuration file to `dataset`. Unknown metrics are skipped, since VizSeq users add their own."""
    config = _read(file)
    named = [str(name).strip().lower() for name in config.get("metrics", [])]
    known = {name for name in named if registry.find_metric(name, dataset.kind)}
    notes = [f"{file.name}: skipped the unknown metric {name!r}." for name in named if name not in known]
    notes += [f"{file.name}: ignored the unknown key {key!r}." for key in config if key not in _KEYS]
    tokenize = _named_tokenizer(config.get("tokenization", ""), file, dataset) or dataset.settings.tokenize
    return replace(
        dataset,
        title=config.get("task_name", ""),
        description=config.get("description", ""),
        source_lang=config.get("source_lang") or dataset.source_lang,
        metrics=tuple(name for name in named if name in known),
        settings=Settings(config.get("lang") or dataset.settings.lang, tokenize, _options(config, dataset, file)),
        warnings=dataset.warnings + notes,
    )


def with_languages(options: ReadOptions, file: InputFile) -> ReadOptions:
    """Add the file's languages to `options`.

    A reader needs them first, to pick the direction in a translation memory.
    """
    config = _read(file)
    source_lang = options.source_lang or config.get("source_lang", "")
    return replace(options, source_lang=source_lang, lang=options.lang or config.get("lang", ""))


def config_text(source_lang: str, metrics: Sequence[str], settings: Settings) -> str:
    """The configuration file with which an exported set is scored as it is now."""
    config = {
        "source_lang": source_lang,
        "lang": settings.lang,
        "tokenization": settings.tokenize,
        "metrics": metrics,
        "options": settings.options,
    }
    return json.dumps({key: value for key, value in config.items() if value}, ensure_ascii=False, indent=2) + "\n"


def _options(config: dict[str, Any], dataset: Dataset, file: InputFile) -> Options:
    """The file's go before those that the set's format brings. `normalize` is for the metrics that name no other."""
    stated = config.get("options", {})
    if not all(isinstance(own, dict) for own in stated.values()):
        return stated
    options = dataset.settings.options
    if name := config.get("normalize"):
        try:
            options = with_normalizer(options, name)
        except InputError as error:
            raise InputError(str(error), file=file.name) from error
    return {**options, **{metric: {**options.get(metric, {}), **own} for metric, own in stated.items()}}


def _named_tokenizer(name: str, file: InputFile, dataset: Dataset) -> str:
    """VizSeq writes `none` into every folder that it opens, so there it counts only for text that is tokenised."""
    is_automatic = name == "none" and file.name.lower().endswith(_VIZSEQ_NAME)
    return "" if is_automatic and not is_tokenised(reference_sample(dataset.examples)) else name


def _read(file: InputFile) -> dict[str, Any]:
    if file.size > _MAX_BYTES:
        raise InputError(f"is larger than {_MAX_BYTES // 2**20} MB, the limit.", file=file.name)
    try:
        content = parse_json(file.text(json.detect_encoding(file.content())), file.name)
    except NotText as error:
        raise InputError("is not UTF-8, which it must be whatever the other files are.", file=file.name) from error
    if not isinstance(content, dict):
        raise InputError("must hold a JSON object.", file=file.name)
    config = {key.lower(): value for key, value in content.items() if value is not None}
    for key in config:
        # Other unknown keys are only named in a warning, but without this one the scores would be other than meant.
        if key.startswith("tokeni") and key not in _KEYS:
            raise InputError(f"has the unknown key {key!r}. Call it 'tokenization'.", file=file.name)
        if key.startswith("normali") and key not in _KEYS:
            raise InputError(f"has the unknown key {key!r}. Call it 'normalize'.", file=file.name)
    for key, (expected, described) in _KEYS.items():
        if not isinstance(config.get(key, expected()), expected):
            raise InputError(f"{key!r} must be {described}.", file=file.name)
    return config

"""What a new set of speech is scored with, where nobody has said: WER and CER, normalised as suits its language."""

from dataclasses import replace

from scoring.data import Dataset
from scoring.formats.normalizer_names import (
    BASIC,
    ENGLISH,
    ERROR_RATES,
    MULTILINGUAL,
    NONE,
    named_normalizer,
    with_normalizer,
)
from scoring.formats.scripts import reference_sample
from scoring.formats.tokenizer_names import is_english, language_code
from scoring.text.formats.manifests import Manifest
from scoring.text.formats.transcripts import Kaldi, Trn

SPEECH_METRICS = ("wer", "cer")


def with_speech_defaults(dataset: Dataset, normalize: str = "") -> Dataset:
    """`normalize` is the normaliser that the user has named, which makes any set one of speech."""
    options = with_normalizer(dataset.settings.options, normalize) if normalize else dataset.settings.options
    named, assumed, metrics = named_normalizer(options), [], dataset.metrics
    if dataset.reference_names and (named or _is_speech(dataset)):
        if not metrics and (named or not _is_translation(dataset)):
            metrics, assumed = SPEECH_METRICS, ["metrics"]
        if unnamed := [name for name in ERROR_RATES if "normalize" not in options.get(name, {})]:
            options = with_normalizer(options, named or _normalizer_for(dataset), unnamed)
            assumed += [f"{name}.normalize" for name in unnamed]
    settings = replace(dataset.settings, options=options)
    return replace(dataset, metrics=metrics, settings=settings, assumed=(*dataset.assumed, *assumed))


def _is_speech(dataset: Dataset) -> bool:
    has_audio = any(medium.kind == "audio" for example in dataset.examples[:100] for medium in example.media)
    return has_audio or not {Kaldi.label, Trn.label, Manifest.label}.isdisjoint(dataset.formats.values())


def _is_translation(dataset: Dataset) -> bool:
    spoken, written = dataset.source_lang, dataset.settings.lang
    return bool(spoken and written) and language_code(spoken) != language_code(written)


def _normalizer_for(dataset: Dataset) -> str:
    from scoring.text.languages import may_be_english
    from scoring.text.normalizers import basic_misreads

    if any(dataset.settings.options.get(name, {}).get("lowercase") is False for name in ERROR_RATES):
        return NONE
    references = reference_sample(dataset.examples)
    if basic_misreads(references):
        return MULTILINGUAL
    # People compare such a score with sclite's, which counts each word of a spoken number. `english` makes them one.
    if Trn.label in dataset.formats.values():
        return BASIC
    lang = dataset.settings.lang
    return ENGLISH if (is_english(lang) if lang else may_be_english(references)) else BASIC

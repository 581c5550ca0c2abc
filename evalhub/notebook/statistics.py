"""Counts, lengths, tags and n-grams."""

from collections import Counter
from collections.abc import Iterable
from typing import TYPE_CHECKING

from evalhub.notebook import drawing
from evalhub.presentation.set_statistics import TagFigures
from evalhub.presentation.text_statistics import TextFigures, ngram_listings
from scoring.data import Dataset
from scoring.errors import InputError
from scoring.formats.tokenizer_names import choose_tokenizer
from scoring.text.corpus_stats import Corpus
from scoring.text.profiles import OUTPUT, REFERENCE, SOURCE, Profile, Stream, frequent_ngrams

if TYPE_CHECKING:
    from IPython.display import HTML


def draw_statistics(dataset: Dataset) -> "HTML":
    examples, tokenizer = dataset.examples, _tokenizer(dataset)
    several = len(dataset.reference_names) > 1
    texts: dict[Stream, Iterable[str | None]] = {}
    for at, name in enumerate(dataset.source_names):
        texts[Stream(SOURCE, "" if name == SOURCE else name)] = [each.sources[at] for each in examples]
    for at, name in enumerate(dataset.reference_names):
        # A blank reference counts as missing if the example has others.
        own = [each.references[at] or (None if several else "") for each in examples]
        texts[Stream(REFERENCE, "" if name == REFERENCE else name)] = own
    for system in dataset.systems:
        texts[Stream(OUTPUT, system.name)] = [output.text if output else None for output in system.outputs]
    profiles = {stream: Profile.of(Corpus.of(own, tokenizer)) for stream, own in texts.items()}
    tags = Counter(tag for example in examples for tag in example.tags)
    media = Counter(medium.kind for example in examples for medium in example.media if medium.name)
    context = {
        "texts": TextFigures(profiles, f"Tokeniser: {tokenizer}.") if profiles else None,
        "tags": TagFigures(dict(tags), len(examples)) if tags else None,
        "media": sorted(media.items()),
        "examples": len(examples),
    }
    return drawing.draw("notebook/statistics.html", context, dataset.warnings)


def draw_ngrams(dataset: Dataset, k: int, lowercase: bool) -> "HTML":
    """Draw the n-grams of all sources together, or those of the references if no source is text."""
    drawing.check_counts(k=k)
    texts = [text for example in dataset.examples for text in example.sources or example.references]
    if not texts:
        raise InputError("N-grams need text, and these are media files.")
    corpus = Corpus.of(map(str.lower, texts) if lowercase else texts, _tokenizer(dataset))
    context = {
        "listings": ngram_listings(frequent_ngrams(corpus, k)),
        "texts": len(texts),
        "tokenizer": _tokenizer(dataset),
        "lowercase": lowercase,
    }
    return drawing.draw("notebook/ngrams.html", context, dataset.warnings)


def _tokenizer(dataset: Dataset) -> str:
    return choose_tokenizer(dataset.settings.tokenize, dataset.settings.lang)

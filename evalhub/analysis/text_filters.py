"""The parameters by which a figure opens exactly the examples behind it."""

import math
import re
from collections.abc import Callable, Sequence
from urllib.parse import unquote

from evalhub.analysis.results import Results
from evalhub.analysis.selection import Filter, Selection
from evalhub.analysis.texts import Texts
from evalhub.presentation.text_statistics import between
from scoring.errors import InputError
from scoring.metric import Mask
from scoring.text.corpus_stats import Corpus
from scoring.text.matches import FREQUENCY_BANDS
from scoring.text.profiles import OUTPUT, REFERENCE, SOURCE, Stream

_STREAM = re.compile(rf"(?:{SOURCE}|{REFERENCE}|{OUTPUT})\.[^:]*:")

BAND_NAMES = [
    between(low, following and following - 1)
    for low, following in zip(FREQUENCY_BANDS, [*FREQUENCY_BANDS[1:], None], strict=True)
]


def escaped(name: object) -> str:
    """So that it can stand between the colons of a filter's value."""
    return str(name).replace("%", "%25").replace(":", "%3A")


def joined(*parts: object) -> str:
    """Names with colons between, then the rest as it is."""
    return ":".join([*map(escaped, parts[:-1]), str(parts[-1])])


def span(low: float, high: float | None) -> str:
    return f"{low}..{'' if high is None else high}"


def examples_link(selection: Selection, **always: str | Sequence[str]) -> Callable[..., str]:
    """Makes addresses of the examples page, for the selection's slice narrowed by further filters."""
    narrowing = {each.parameter for each in FILTERS}

    def link(**more: str | Sequence[str]) -> str:
        added = {name: [*selection.getlist(name), str(more[name])] for name in more if name in narrowing}
        return selection.url("examples", **{**always, **more, **added})

    return link


def _three(value: str, example: str) -> tuple[str, str, str]:
    if value.count(":") < 2:
        raise InputError(f"The filter {value!r} should be like {example!r}.")
    first, second, rest = value.split(":", 2)
    return unquote(first), unquote(second), rest


def _of_stream(value: str) -> tuple[str, str]:
    """The stream's key, which may be left out, and the rest."""
    found = _STREAM.match(value)
    return (unquote(found[0][:-1]), value[found.end() :]) if found else ("", value)


def _bounds(text: str) -> tuple[float, float]:
    low, dots, high = text.partition("..")
    try:
        bounds = float(low), float(high or "inf")
    except ValueError:
        bounds = math.nan, math.nan
    if not (dots and math.isfinite(bounds[0]) and bounds[0] <= bounds[1]):
        raise InputError(f"A range should be like 10..20, or 10.. for no upper end, not {text!r}.")
    return bounds


def _texts(selection: Selection, *systems: str) -> Texts:
    """The systems of a filter need not be among those shown."""
    return Texts(selection.eval_set, {system: selection.runs.get(system) for system in systems})


def _corpus(selection: Selection, key: str) -> Corpus:
    stream = Stream.parse(key)
    texts = _texts(selection, *([stream.name] if stream.role == OUTPUT else []))
    return texts.corpus(texts.stream(key))


def _place(key: str) -> str:
    return f" in {Stream.parse(key).label}" if key else ""


def _ngram(selection: Selection, value: str) -> Mask:
    key, ngram = _of_stream(value)
    return _corpus(selection, key).occurrences(ngram) > 0


def _describe_ngram(value: str) -> str:
    key, ngram = _of_stream(value)
    return f"N-gram “{ngram}”{_place(key)}"


def _length(selection: Selection, value: str) -> Mask:
    key, lengths = _of_stream(value)
    (low, high), corpus = _bounds(lengths), _corpus(selection, key)
    return corpus.present & (corpus.sizes >= low) & (corpus.sizes <= high)


def _describe_length(value: str) -> str:
    key, lengths = _of_stream(value)
    low, high = _bounds(lengths)
    return f"{between(math.ceil(low), None if math.isinf(high) else math.floor(high))} tokens{_place(key)}"


def _score(selection: Selection, value: str) -> Mask:
    name, system, bounds = _three(value, "chrf:GPT-4:40..50")
    (low, high), results = _bounds(bounds), Results(selection.eval_set, {system: selection.runs.get(system)})
    measure = results.measure(name)
    if (scores := results.sentence_scores(system, measure)) is None:
        raise InputError(f"{system} has no {measure.label} scores yet.")
    # Rounded as the distribution is.
    return (scores.round(9) >= low) & (scores.round(9) < high)


def _describe_score(value: str) -> str:
    name, system, bounds = _three(value, "")
    low, high = _bounds(bounds)
    return f"{name} of {system}: {low:zg} " + ("or more" if math.isinf(high) else f"to below {high:zg}")


def _matched(selection: Selection, a: str, b: str) -> Texts:
    texts = _texts(selection, a, b)
    if not texts.has_matches:
        raise InputError("This set has no references that outputs are matched with word by word.")
    return texts


def _gained(selection: Selection, value: str) -> Mask:
    a, b, ngram = _three(value, "GPT-4:Claude:die Stadt")
    texts = _matched(selection, a, b)
    return texts.references().gained(texts.matches(a), texts.matches(b), ngram)


def _describe_gained(value: str) -> str:
    a, b, ngram = _three(value, "")
    return f"{a} has “{ngram}” right where {b} has not"


def _band(text: str) -> int:
    lowest = [str(band) for band in FREQUENCY_BANDS]
    if text not in lowest:
        raise InputError(f"A band of word frequencies starts at one of {', '.join(lowest)}, not at {text!r}.")
    return lowest.index(text)


def _words(selection: Selection, value: str) -> Mask:
    a, b, lowest = _three(value, "GPT-4:Claude:1")
    texts = _matched(selection, a, b)
    return texts.matches(a).more_words(texts.matches(b), _band(lowest))


def _describe_words(value: str) -> str:
    a, b, lowest = _three(value, "")
    return f"{a} has more words of frequency {BAND_NAMES[_band(lowest)]} right than {b}"


FILTERS = [
    Filter("ngram", _ngram, _describe_ngram, "Only examples with these tokens in a text, like `source.en:the ferry`."),
    Filter("length", _length, _describe_length, "Only examples with so many tokens, like `reference.A:10..19`."),
    Filter("score", _score, _describe_score, "Only sentence scores from 40 to below 50: `METRIC:SYSTEM:40..50`."),
    Filter("gained", _gained, _describe_gained, "`A:B:NGRAM`: only where A has the n-gram right more often than B."),
    Filter("words", _words, _describe_words, "`A:B:1`: only where A has more words of a frequency band right than B."),
]

"""Makes an event log by typing known translations against models."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import date

from scoring.errors import InputError
from scoring.interactive.events import ADAPTED, DEFAULT_BACKEND, UNADAPTED, Event, nfc
from scoring.interactive.segments import Segment

# Given a source and the translation so far, it returns the continuation, without that prefix.
Model = Callable[[str, str], str]


def normalise(text: str) -> str:
    return " ".join(nfc(text).split())


def type_out(model: Model, source: str, reference: str, *, words_only: bool = False) -> Iterator[Event]:
    """Query the model before each character other than a space. The typist always goes on with the reference."""
    reference, start = normalise(reference), 0
    for word in reference.split():
        for offset in range(1 if words_only else len(word)):
            prefix = reference[: start + offset]
            suggestion = model(source, prefix)
            if not isinstance(suggestion, str):
                raise InputError(f"A model must return text, but gave {type(suggestion).__name__} after {prefix!r}.")
            yield Event(prefix, nfc(suggestion), word[offset:])
        start += len(word) + 1


def simulate(
    pairs: Iterable[tuple[str, str]],
    *,
    adapted: Model,
    unadapted: Model,
    src_lang: str,
    tgt_lang: str,
    memory_id: str = "1",
    backend: str = DEFAULT_BACKEND,
    day_of: Callable[[int], date] = lambda number: date.today(),
    on_confirmed: Callable[[str, str], object] = lambda source, reference: None,
    words_only: bool = False,
) -> Iterator[dict[str, str]]:
    """The rows of a log for (source, reference) pairs, which are numbered from 1.

    `on_confirmed` hears of each pair once it has been typed, for a model that learns as the translator works.
    """
    models: Mapping[str, Model] = {UNADAPTED: unadapted, ADAPTED: adapted}
    for number, (source, reference) in enumerate(pairs, 1):
        events = {
            variant: {event.prefix: event for event in type_out(model, source, reference, words_only=words_only)}
            for variant, model in models.items()
        }
        yield from Segment(backend, memory_id, str(number), day_of(number), src_lang, tgt_lang, source, events).rows()
        on_confirmed(source, reference)

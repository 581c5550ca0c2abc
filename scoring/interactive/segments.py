"""Collects the events of each confirmed segment, and converts segments to and from examples with outputs."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from urllib.parse import quote

from scoring.data import Dataset, Example, Output, Settings, SystemOutputs
from scoring.errors import InputError
from scoring.interactive.events import VARIANTS, Event, events_of, to_output

KIND = "interactive"


@dataclass(slots=True)
class Segment:
    backend: str
    memory_id: str
    segment_id: str
    # The day in UTC.
    day: date
    src_lang: str
    tgt_lang: str
    source: str = ""
    # By variant, then by prefix.
    events: dict[str, dict[str, Event]] = field(default_factory=dict)

    @property
    def key(self) -> tuple[str, str, str]:
        return self.backend, self.memory_id, self.segment_id

    @property
    def size(self) -> int:
        return sum(map(len, self.events.values()))

    @property
    def seems_trimmed(self) -> bool:
        """Whether the log seems to have lost the spaces at the ends of its prefixes.

        That shows in an event that claims to be inside a word, although a longer prefix has a space at that place.
        """
        events = [event for own in self.events.values() for event in own.values()]
        longest = max((event.prefix for event in events), key=len)
        return any(
            not event.starts_word and longest.startswith(event.prefix) and longest[len(event.prefix) :][:1].isspace()
            for event in events
        )

    def __str__(self) -> str:
        return f"segment {self.segment_id!r} of memory {self.memory_id!r}"

    def absorb(self, more: "Segment") -> int:
        """Take in further events of this segment. Returns how many of them it had already."""
        ours, theirs = (f"{each.src_lang} → {each.tgt_lang}" for each in (self, more))
        if ours.casefold() != theirs.casefold():
            raise InputError(f"{self} is logged as {theirs}, but was as {ours} before.")
        self.day, self.source, known = max(self.day, more.day), self.source or more.source, 0
        for variant, events in more.events.items():
            own = self.events.setdefault(variant, {})
            for prefix, event in events.items():
                known += prefix in own
                if own.setdefault(prefix, event) != event:
                    raise InputError(f"{self} already has another {variant} event at the prefix {prefix[-60:]!r}.")
        return known

    def to_example(self, *, with_source: bool) -> Example:
        events = [event for own in self.events.values() for event in own.values()]
        backend, memory, segment = (quote(part, safe="") for part in self.key)
        facts = {
            "id": f"{backend}/{memory}/{segment}",
            "date": self.day.isoformat(),
            **{name: getattr(self, name) for name in ("backend", "memory_id", "segment_id", "src_lang", "tgt_lang")},
            "paired": len(self.events) == len(VARIANTS),
            "first_letters_only": all(event.starts_word for event in events),
        }
        confirmed = max((event.prefix + event.typed for event in events), key=lambda text: (len(text), text))
        sources = (self.source,) if with_source else ()
        return Example(sources, (confirmed,), group=f"{memory}/{segment}", facts=facts)

    @classmethod
    def from_example(cls, example: Example, outputs: Mapping[str, Output | None]) -> "Segment":
        facts = example.facts
        events = {name: {each.prefix: each for each in events_of(own)} for name, own in outputs.items() if own}
        names = (facts["backend"], facts["memory_id"], facts["segment_id"])
        day, source = date.fromisoformat(facts["date"]), "".join(example.sources)
        return cls(*names, day, facts["src_lang"], facts["tgt_lang"], source, events)

    def rows(self) -> Iterator[dict[str, str]]:
        """Yield its events as the rows of an event log."""
        shared = {
            "date": self.day.isoformat(),
            **{name: getattr(self, name) for name in ("memory_id", "src_lang", "tgt_lang", "segment_id", "backend")},
            **({"source": self.source} if self.source else {}),
        }
        for variant, events in self.events.items():
            yield from ({**shared, "variant": variant, **event._asdict()} for event in events.values())


def to_dataset(name: str, segments: Sequence[Segment], *, with_source: bool) -> Dataset:
    """An example for each segment, and a system for each variant."""
    systems = [
        SystemOutputs(
            variant, [to_output(own.values()) if (own := each.events.get(variant)) else None for each in segments]
        )
        for variant in VARIANTS
        if any(variant in each.events for each in segments)
    ]
    examples = [segment.to_example(with_source=with_source) for segment in segments]
    dataset = Dataset(name, KIND, examples, systems, ("source",) if with_source else (), ("confirmed",))
    pairs = {(primary_language(each.src_lang), primary_language(each.tgt_lang)) for each in segments}
    if len(pairs) == 1:
        ((dataset.source_lang, lang),) = pairs
        dataset.settings = Settings(lang=lang)
    return dataset


def segments_of(dataset: Dataset) -> list[Segment]:
    return [
        Segment.from_example(example, {system.name: system.outputs[at] for system in dataset.systems})
        for at, example in enumerate(dataset.examples)
    ]


def event_report(added: int, known: int) -> dict[str, object]:
    summary = "1 new event" if added == 1 else f"{added:,} new events"
    if known:
        summary += f", and {known:,} known already"
    return {"added": added, "known": known, "summary": summary}


def primary_language(tag: str) -> str:
    return tag.strip().replace("_", "-").partition("-")[0].casefold()

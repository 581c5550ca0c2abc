"""Suggested errors that meet a professional's span, beside spans of the same length placed at random."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean

from scoring.formats.files import InputFile
from scoring.human.formats.mqm_reader import read_mqm
from scoring.human.formats.records import RatedSet
from scoring.human.ratings import SOURCE, ErrorSpan, Item, by_item
from scoring.text.suggestions import RULES, suggest

REFERENCE = "refA"


@dataclass(frozen=True)
class Overlap:
    """For each suggestion: whether it met a span, and the chance that a random one would have."""

    name: str
    outcomes: Sequence[tuple[bool, float]]
    # Whether these have to beat chance. Single rules have too few suggestions for that.
    judged: bool = False

    @property
    def passed(self) -> bool:
        return not self.judged or sum(hit - chance for hit, chance in self.outcomes) > 0

    def __str__(self) -> str:
        if not self.outcomes:
            return f"{self.name:<42} none made"
        hits, chance = sum(hit for hit, _ in self.outcomes), fmean(chance for _, chance in self.outcomes)
        verdict = ("ok" if self.passed else "MISSED") if self.judged else ""
        share = hits / len(self.outcomes)
        return f"{self.name:<42} {hits:3} of {len(self.outcomes):3}   {share:4.0%}   chance {chance:4.0%}   {verdict}"


def run(data: Path) -> Iterator[Overlap]:
    path = data / "mqm" / "wmt23_en-de_3raters.tsv"
    content = InputFile.from_bytes(path.name, path.read_bytes())
    for setting, reference in (("reference", REFERENCE), ("no reference", "")):
        rated = read_mqm(content, reference=reference)
        documents = sorted({example.document for example in rated.dataset.examples})
        for half, chosen in (("tuning", documents[::2]), ("held out", documents[1::2])):
            outcomes = _outcomes(rated, chosen)
            yield from (Overlap(f"{half}, {setting}, {rule}", outcomes[rule]) for rule in RULES)
            everything = [outcome for rule in RULES for outcome in outcomes[rule]]
            yield Overlap(f"{half}, {setting}, all", everything, judged=bool(reference) and half == "held out")


def _outcomes(rated: RatedSet, documents: Sequence[str]) -> dict[str, list[tuple[bool, float]]]:
    examples = rated.dataset.examples
    marked: dict[Item, list[ErrorSpan]] = {
        item: [span for rating in ratings for span in rating.spans]
        for item, ratings in by_item(rated.ratings).items()
        if item.system != REFERENCE and examples[item.example].document in documents
    }
    texts = {record.rating.item: record.target for record in rated.records()}
    # A marker of missing content has no place: it is right on an item where a rater marked an omission.
    omitting = {item for item, spans in marked.items() if any("Omission" in span.classes[0] for span in spans)}
    outcomes = defaultdict(list)
    for item, spans in marked.items():
        example = examples[item.example]
        for suggestion in suggest(example, texts[item]):
            span, size = suggestion.span, len(suggestion.span.positions)
            if span.missing:
                outcomes[suggestion.rule].append((item in omitting, len(omitting) / len(marked)))
                continue
            length = len(example.sources[0] if span.side == SOURCE else texts[item])
            anywhere = (replace(span, start=start, end=start + size) for start in range(length - size + 1))
            chance = fmean(any(map(moved.overlap, spans)) for moved in anywhere)
            outcomes[suggestion.rule].append((any(map(span.overlap, spans)), chance))
    return outcomes

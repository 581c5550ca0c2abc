"""Writes sets in the layout, by the conventions of mt-metrics-eval."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from scoring.data import Dataset, OutsideScore, SystemOutputs
from scoring.formats.config import config_text
from scoring.outside.numbers import mean_of
from scoring.text.alternatives import written_for
from scoring.text.wmt import paths
from scoring.text.wmt.notes import Grouping, Notes, ScoreFile, System, Texts
from scoring.text.wmt.spelling import Keys, as_line, groupings_of, places_of

# A path below the layout's root, and the file's lines.
File = tuple[str, Iterable[str]]

_ALL_REFERENCES, _NO_REFERENCE = "all", "src"


@dataclass(frozen=True)
class Computed:
    """One of EvalHub's own measures. A system's `values` are its sentence scores, and `whole` its corpus score."""

    name: str
    higher_is_better: bool
    reads_references: bool
    by_system: Mapping[str, OutsideScore] = field(default_factory=dict)


def pair_of(name: str, source_lang: str, lang: str) -> str:
    """The set's name if that is its pair. Otherwise its languages, with `und` for one that is not known."""
    codes = [code.replace("-", "_") for code in (source_lang, lang)]
    codes = [code if paths.PAIR.fullmatch(f"{code}-und") else "und" for code in codes]
    is_its_pair = paths.PAIR.fullmatch(name) and all(
        code == "und" or own.lower().split("_")[0] == code.lower().split("_")[0]
        for own, code in zip(name.split("-"), codes, strict=True)
    )
    # `dev-all` looks like a pair too, so without any language only codes of two letters are believed.
    is_plain = codes != ["und", "und"] or re.fullmatch(r"[a-z]{2}(_\w+)?-[a-z]{2}(_\w+)?", name)
    return name if is_its_pair and is_plain else "-".join(codes)


class PairWriter:
    """The files of one set. Once they are written, `remarks` says in what they differ from the set."""

    def __init__(self, dataset: Dataset, pair: str, computed: Sequence[Computed] = ()) -> None:
        self._dataset, self._pair, self._computed = dataset, pair, computed
        config = json.loads(config_text(dataset.source_lang, dataset.metrics, dataset.settings))
        about = {"task_name": dataset.title, "description": dataset.description}
        self._notes = Notes(dataset.name, len(dataset.examples), config | about)
        self._systems: dict[str, System] = {}
        self._score_keys = {True: Keys(r"[^\w+@-]"), False: Keys()}
        self._remarks: dict[str, list[str]] = defaultdict(list)

    @property
    def remarks(self) -> list[str]:
        return [f"{what}: {', '.join(dict.fromkeys(names))}." for what, names in self._remarks.items()]

    def files(self) -> Iterator[File]:
        yield from self._source()
        yield from self._references()
        yield self._documents()
        yield from self._outputs()
        for measure in self._computed:
            yield from self._computed_scores(measure)
        columns: dict[tuple[str, bool], dict[str, OutsideScore]] = defaultdict(dict)
        for system in self._dataset.systems:
            for score in system.scores:
                columns[score.name, score.by_people][system.name] = score
        for by_system in columns.values():
            yield from self._other_scores(by_system)
        yield f"{paths.METADATA}/{self._pair}{paths.NOTES_SUFFIX}", [self._notes.to_text()]

    def _source(self) -> Iterator[File]:
        dataset = self._dataset
        if not (names := (*dataset.source_names, *dataset.media_names)):
            return
        texts = [each.sources[0] if dataset.source_names else each.media[0].name for each in dataset.examples]
        if left_out := [*dataset.source_names[1:], *dataset.media_names]:
            self._remarks["Media and further sources are left out"] += left_out
        self._notes.source = Texts(names[0], "source")
        yield f"{paths.SOURCES}/{self._pair}.txt", self._lines(texts, self._notes.source)

    def _references(self) -> Iterator[File]:
        keys = Keys(r"\W", [_ALL_REFERENCES, _NO_REFERENCE])
        for place, name in enumerate(self._dataset.reference_names):
            self._notes.references.append(noted := Texts(name, keys.add(name)))
            texts = ["".join(each.references[place : place + 1]) for each in self._dataset.examples]
            yield f"{paths.REFERENCES}/{self._pair}.{noted.key}.txt", self._lines(texts, noted)
        for at, example in enumerate(self._dataset.examples):
            if lines := written_for(example, example.references):
                self._notes.alternatives[at] = lines
        if self._notes.alternatives:
            self._remarks["Only in the metadata"].append("the alternatives to each reference's first wording")

    def _documents(self) -> File:
        groupings = [Grouping(each.document, each.group, each.tags) for each in self._dataset.examples]
        places = places_of(groupings)
        if groupings_of(places) != groupings:
            self._notes.groupings = groupings
        return f"{paths.DOCUMENTS}/{self._pair}.docs", (f"{domain}\t{document}\n" for domain, document in places)

    def _outputs(self) -> Iterator[File]:
        references = {each.name: each.key for each in self._notes.references}
        keys = Keys(taken=references.values())
        for system in self._dataset.systems:
            noted = self._systems[system.name] = System(system.name, reference=system.reference, notes=system.notes)
            self._notes.systems.append(noted)
            noted.reasons = {score.name: list(score.reasons) for score in system.scores if score.reasons}
            texts = {at: output.text for at, output in enumerate(system.outputs) if output}
            if len(texts) < len(system.outputs):
                # A blank line would say that the system's output was empty.
                self._remarks["Only in the metadata, as they lack some outputs"].append(system.name)
                noted.exact = texts
                continue
            is_copy = system.reference in references and self._is_copy(system)
            noted.key = references.pop(system.reference) if is_copy else keys.add(system.name)
            if self._notes.source or self._notes.references or any(texts.values()):
                yield f"{paths.OUTPUTS}/{self._pair}/{noted.key}.txt", self._lines([*texts.values()], noted)

    def _is_copy(self, system: SystemOutputs) -> bool:
        """The reference may have been replaced since."""
        place = self._dataset.reference_names.index(system.reference)
        pairs = zip(system.outputs, self._dataset.examples, strict=True)
        return all(output and (output.text,) == each.references[place : place + 1] for output, each in pairs)

    def _lines(self, texts: Sequence[str], noted: Texts) -> Iterator[str]:
        lines = list(map(as_line, texts))
        noted.exact = {at: text for at, (text, line) in enumerate(zip(texts, lines, strict=True)) if text != line}
        if any(text.strip() != lines[at] for at, text in noted.exact.items()):
            self._remarks["Line breaks are written as spaces in"].append(noted.name)
        if noted.key != noted.name and noted is not self._notes.source:
            self._remarks["Renamed"].append(f"{noted.name} to {noted.key}")
        return (f"{line}\n" for line in lines)

    def _computed_scores(self, measure: Computed) -> Iterator[File]:
        references = ".".join(each.key for each in self._notes.references)
        used = (references if len(references) < 100 else _ALL_REFERENCES) if measure.reads_references else ""
        key = self._score_keys[False].add(measure.name, f"-{used or _NO_REFERENCE}")
        for name, score in measure.by_system.items():
            if score.reasons:
                self._systems[name].reasons[measure.name] = list(score.reasons)
        # A reference that is rated like a system was not scored against all references, as the file's name says.
        scores = {
            name: score
            for name, score in measure.by_system.items()
            if self._systems[name].key and not (used and self._systems[name].reference)
        }
        segments = {name: score.values for name, score in scores.items() if score.values and None not in score.values}
        wholes = {name: [score.whole] for name, score in scores.items() if score.whole is not None}
        noted = ScoreFile(measure.name, measure.higher_is_better, computed=True)
        yield from self._score_files(key, noted, segments, wholes, by_people=False)

    def _other_scores(self, by_system: Mapping[str, OutsideScore]) -> Iterator[File]:
        first = next(iter(by_system.values()))
        # Only people's scores may have gaps.
        fit = {
            name: score
            for name, score in by_system.items()
            if self._systems[name].key and (score.by_people or None not in score.values)
        }
        segments = {name: score.values for name, score in fit.items() if score.whole is None}
        for name in [name for name in by_system if name not in (segments or fit)]:
            self._systems[name].scores.append(replace(by_system[name], values=list(by_system[name].values), reasons=()))
            if self._systems[name].key and name not in fit:
                self._remarks["Only in the metadata, as they have gaps"].append(f"{first.name} of {name}")
        origin = first.origin if all(score.origin == first.origin for score in fit.values()) else ""
        noted = ScoreFile(first.name, first.higher_is_better is not False, origin=origin)
        wholes = {name: [mean_of(score)] for name, score in fit.items()}
        yield from self._score_files(self._key_of(first), noted, segments, wholes, by_people=first.by_people)

    def _key_of(self, score: OutsideScore) -> str:
        """A metric's name ends in the references that it read. Where it does not say, it may have read any."""
        if score.by_people:
            return self._score_keys[True].add(score.name)
        references = {each.name: each.key for each in self._notes.references}
        base, _, ending = score.name.rpartition("-")
        if base and all(name in references for name in ending.split(".")):
            return self._score_keys[False].add(base, f"-{'.'.join(references[name] for name in ending.split('.'))}")
        if base and ending in (_ALL_REFERENCES, _NO_REFERENCE):
            return self._score_keys[False].add(base, f"-{ending}")
        return self._score_keys[False].add(score.name, f"-{_ALL_REFERENCES if references else _NO_REFERENCE}")

    def _score_files(
        self,
        key: str,
        noted: ScoreFile,
        segments: Mapping[str, Sequence[float | None]],
        wholes: Mapping[str, Sequence[float | None]],
        *,
        by_people: bool,
    ) -> Iterator[File]:
        start = f"{paths.HUMAN_SCORES}/{self._pair}." if by_people else f"{paths.METRIC_SCORES}/{self._pair}/"
        sign = 1 if noted.higher_is_better else -1
        for level, by_system in (("seg", segments), ("sys", wholes)):
            if not by_system:
                continue
            self._notes.score_files(by_people=by_people)[key] = noted
            if sign < 0:
                self._remarks["Negated, so that higher is better"].append(noted.name)
            lines = [
                f"{self._systems[name].key}\t{None if value is None else sign * value + 0.0}\n"
                for name, values in by_system.items()
                for value in values
            ]
            yield f"{start}{key}.{level}.score", lines

"""Gathers records by sentence: gold into examples, a system's tuples into outputs for those examples."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache

from scoring.data import Example, Output, Part, Relation
from scoring.errors import InputError
from scoring.oie import limits
from scoring.oie.formats.records import Record
from scoring.oie.formats.report import Report
from scoring.oie.tokens import benchmark_key, plain, words
from scoring.oie.tuples import REPLACED, SENTENCE_IDS, in_benchmark, output_of, texts_of


@dataclass(slots=True)
class _Sentence:
    text: str
    about: Example
    ids: list[str]
    relations: list[Relation] = field(default_factory=list)


class GoldBuilder:
    """Sentences are distinct by their text, or by their id in gold that numbers them."""

    def __init__(self, report: Report) -> None:
        self.report = report
        self._sentences: list[_Sentence] = []
        self._positions: dict[tuple[str, str], int] = {}

    def add_gold(self, records: Iterable[Record]) -> None:
        """Add one file. A copy or another version of an earlier one is refused, since its gold would count twice."""
        earlier = {(at, *texts_of(each)) for at, sentence in enumerate(self._sentences) for each in sentence.relations}
        added = repeated = 0
        for record in records:
            text = record.sentence.strip()
            if not text:
                raise InputError("has an empty sentence.", file=record.file, line=record.line)
            name = ("id", record.sentence_id) if record.sentence_id else ("text", plain(text))
            position = self._positions.setdefault(name, len(self._sentences))
            if position == len(self._sentences):
                about = record.about or Example()
                ids = about.facts.get(SENTENCE_IDS) or filter(None, [record.sentence_id])
                self._sentences.append(_Sentence(text, about, list(ids)))
            sentence = self._sentences[position]
            if plain(sentence.text) != plain(text):
                cause = f"gives the id {record.sentence_id} to a second sentence."
                raise InputError(cause, file=record.file, line=record.line)
            self.report.count(record, position, len(sentence.relations))
            if record.relation and not record.missed:
                added, repeated = added + 1, repeated + ((position, *texts_of(record.relation)) in earlier)
                sentence.relations.append(record.relation if text == sentence.text else _unanchored(record.relation))
        if 2 * repeated > added:
            cause = f"repeats another gold file in {repeated:,} of its {added:,} relations. Give only one of the two."
            raise InputError(cause, file=record.file)

    def add_sentences(self, records: Iterable[Record], *, keep_new: bool) -> int:
        """Number the sentences by a list of them, unless the gold did. Returns how many the gold lacks."""
        finder = _TextFinder([sentence.text for sentence in self._sentences])
        numbered = {number for sentence in self._sentences for number in sentence.ids}
        new: dict[str, _Sentence] = {}
        for record in records:
            position = finder.find(record.sentence)
            if position is None:
                sentence = new.setdefault(plain(record.sentence), _Sentence(record.sentence, Example(), []))
            else:
                sentence = self._sentences[position]
            if not numbered or (position is None and record.sentence_id not in numbered):
                sentence.ids += filter(None, [record.sentence_id])
        if keep_new:
            self._sentences += new.values()
        return len(new)

    def warnings(self) -> list[str]:
        """Warn of sentences that differ only in case or in symbols.

        Those that differ in spaces and punctuation are left to the metrics that merge them.
        """
        first_of: dict[str, str] = {}
        twins = [
            each.text
            for each in self._sentences
            if benchmark_key(first_of.setdefault("".join(words(each.text)), each.text)) != benchmark_key(each.text)
        ]
        cause = "differ from another only in letter case or in symbols, and are kept apart"
        return [f"{len(twins):,} sentences {cause} (first: {twins[0][:60]!r})."] if twins else []

    def examples(self) -> list[Example]:
        # Of the sentences that share a key, the published scorers keep the last that has gold.
        keys = [benchmark_key(sentence.text) for sentence in self._sentences]
        order = sorted(range(len(keys)), key=lambda position: bool(self._sentences[position].relations))
        survivors = {keys[position]: position for position in order}
        examples = []
        for position, sentence in enumerate(self._sentences):
            own = {SENTENCE_IDS: sentence.ids, REPLACED: survivors[keys[position]] != position}
            facts = {**sentence.about.facts, **{name: value for name, value in own.items() if value}}
            relations = tuple(sentence.relations)
            examples.append(replace(sentence.about, sources=(sentence.text,), relations=relations, facts=facts))
        return examples


class _TextFinder:
    """Finds a sentence by its text or, failing that, by its tokens."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._exact = {plain(text): position for position, text in reversed(list(enumerate(texts)))}
        self._by_tokens: dict[str, int] | None = None

    def find(self, text: str) -> int | None:
        if (position := self._exact.get(plain(text))) is not None:
            return position
        if self._by_tokens is None:
            self._by_tokens = {"".join(words(each)): self._exact[each] for each in sorted(self._exact, reverse=True)}
        return self._by_tokens.get("".join(words(text)))


def build_outputs(records: Iterable[Record], examples: Sequence[Example], report: Report) -> list[Output | None]:
    """Make an output for every example. A sentence without tuples gets an empty one, so its gold counts as missed."""
    texts = [example.sources[0] for example in examples]
    find = cache(_TextFinder(texts).find)
    key_of = cache(benchmark_key)
    keys = set(map(key_of, texts))
    by_id = {number: place for place, each in enumerate(examples) for number in each.facts.get(SENTENCE_IDS, ())}
    tuples: list[list[Relation]] = [[] for _ in examples]
    groups: dict[str, list[Relation]] = {}
    respelled: list[tuple[int, Relation, Record]] = []
    for record in records:
        if record.relation is None:
            continue
        position = by_id.get(record.sentence_id)
        if record.sentence and (position is None or texts[position] != record.sentence.strip()):
            position = find(record.sentence.strip())
        elif not record.sentence and record.sentence_id and not by_id:
            cause = (
                "knows its sentences by number, but the set's have none. Import the set with its list of sentences. "
                "If the first column only numbers the rows, delete it."
            )
            raise InputError(cause, file=record.file)
        elif not record.sentence and record.sentence_id == "0" and position is None and "1" in by_id:
            cause = "counts its sentences from 0, but the set counts from 1. Number them alike."
            raise InputError(cause, file=record.file, line=record.line)
        report.count(record, position, 0 if position is None else len(tuples[position]))
        if record.missed:
            continue
        relation, spelling = record.relation, record.sentence
        if position is not None:
            spelling = spelling or texts[position]
            relation = relation if spelling == texts[position] else _respelled(relation, spelling, texts[position])
            tuples[position].append(relation)
        spelling = relation.extra.get("sentence", spelling)
        if key_of(spelling) in keys and in_benchmark(relation):
            groups.setdefault(plain(spelling), []).append(relation)
        elif position is not None and key_of(spelling) not in keys:
            respelled.append((position, relation, record))

    # The published scorers drop these tuples. For a system that lowercases its input, they would drop nearly all.
    if 2 * len(respelled) > sum(map(len, tuples)) and len({position for position, *_ in respelled}) > 1:
        for position, relation, _ in respelled:
            groups.setdefault(plain(texts[position]), []).extend(filter(in_benchmark, [relation]))
    else:
        report.respelled += [
            {"file": record.file, "line": record.line, "sentence": record.sentence} for *_, record in respelled
        ]

    # The published scorers group tuples by exact text. Of groups that share a key, they keep the one that began last.
    by_key = {key_of(text): group for text, group in groups.items()}
    outputs: list[Output | None] = []
    for example, own in zip(examples, tuples, strict=True):
        scored = by_key.get(key_of(example.sources[0]), [])
        same = example.facts.get(REPLACED) or scored == list(filter(in_benchmark, own))
        if not same:
            limits.check(example.sources[0], scored)
        outputs.append(output_of(own, None if same else scored))
    return outputs


def _respelled(relation: Relation, spelling: str, sentence: str) -> Relation:
    relation = replace(relation, extra={"sentence": spelling, **relation.extra})
    return relation if spelling.strip() == sentence else _unanchored(relation)


def _unanchored(relation: Relation) -> Relation:
    """Spans into another spelling of the sentence would point at the wrong characters."""
    arguments = tuple(Part(argument.text) for argument in relation.arguments)
    return replace(relation, predicate=Part(relation.predicate.text), arguments=arguments)

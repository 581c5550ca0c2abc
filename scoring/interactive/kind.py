"""The kind `interactive`: a segment is an example, and the variants `adapted` and `unadapted` are its systems."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePosixPath

import regex

from scoring.data import Dataset, Example, Output, Settings, SystemOutputs
from scoring.errors import InputError
from scoring.formats.files import InputFile, Tree
from scoring.formats.inputs import ReadOptions, SetFiles
from scoring.human.ratings import TARGET, ErrorSpan, Suggestion
from scoring.interactive.events import Word, words_of
from scoring.interactive.formats import event_logs
from scoring.interactive.segments import KIND, event_report, segments_of, to_dataset
from scoring.kinds import Kind
from scoring.registry import register_kind

_PUNCTUATION = regex.compile(r"\p{P}")


@register_kind
class InteractiveTranslation(Kind):
    name = KIND
    label = "Interactive translation"
    taxonomy = "mqm"
    text_roles = ("source", "reference", "output")
    word_diffs = False
    grows = True

    def default_metrics(self, examples: Sequence[Example]) -> tuple[str, ...]:
        return ("wpa", "cpa")

    def claims(self, tree: Tree) -> set[PurePosixPath]:
        return {path for path, file in tree.files.items() if event_logs.is_log(file)}

    def find_sets(self, tree: Tree, options: ReadOptions) -> list[Dataset]:
        """All logs of a tree are one set, since they are usually filed by day."""
        logs = {path: file for path, file in tree.files.items() if event_logs.is_log(file, options.encoding)}
        if not logs:
            return []
        folders = {path.parts[0] if len(path.parts) > 1 else tree.name for path in logs}
        name = folders.pop() if len(folders) == 1 else tree.name
        return [event_logs.read_logs(name, logs.values(), options.encoding)]

    def holds_set(self, file: InputFile, options: ReadOptions) -> bool:
        return True

    def read_set(self, files: SetFiles, options: ReadOptions) -> Dataset:
        logs = {file.name: file for file in (*files.gold.values(), *files.predictions.values())}
        for other in (*files.sources.values(), *files.tags.values()):
            raise InputError("cannot be matched to an event log. Give sources in its column `source`.", file=other.name)
        return event_logs.read_logs(files.name, logs.values(), options.encoding)

    def read_outputs(
        self, name: str, file: InputFile, examples: Sequence[Example], options: ReadOptions
    ) -> SystemOutputs:
        raise InputError("holds both variants and their gold. Import it as a set.", file=file.name)

    def merge(self, stored: Dataset, batch: Dataset) -> Dataset:
        segments, more = {each.key: each for each in segments_of(stored)}, segments_of(batch)
        sent, known = sum(segment.size for segment in more), 0
        for segment in more:
            if (kept := segments.setdefault(segment.key, segment)) is not segment:
                known += kept.absorb(segment)
        merged = to_dataset(stored.name, list(segments.values()), with_source=bool(stored.source_names))
        dropped = ["The set was begun without sources, so it keeps none."] * (batch.source_names > stored.source_names)
        return replace(merged, report=event_report(sent - known, known), warnings=dropped)

    def align(self, example: Example, output: Output, settings: Settings) -> list[Word]:
        return list(words_of(output))

    def suggest(self, example: Example, output: Output, settings: Settings) -> list[Suggestion]:
        """Only the misses whose cause is plain."""
        return [
            Suggestion(cause, ErrorSpan((cause,), "minor", TARGET, word.start, word.end, False, f"Typed: {word.typed}"))
            for word in words_of(output)
            if (cause := _cause(word))
        ]


def _cause(word: Word) -> str:
    if word.predicted or not word.offered:
        return ""
    if word.offered.casefold() == word.typed.casefold():
        return "spelling"
    return "punctuation" if _PUNCTUATION.sub("", word.offered) == _PUNCTUATION.sub("", word.typed) else ""

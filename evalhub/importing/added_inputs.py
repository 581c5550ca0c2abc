"""Gives a stored set the inputs that it lacks: the files of media that it only names, or its first sources or media."""

import uuid
from collections.abc import Callable, Sequence
from dataclasses import replace

from django.core.files.storage import default_storage

from evalhub.accounts.models import User
from evalhub.benchmarks import history, media
from evalhub.benchmarks.loading import load_examples
from evalhub.benchmarks.models import EvalSet
from evalhub.benchmarks.search_text import fold_all
from scoring.data import Dataset, Example
from scoring.errors import InputError
from scoring.formats.files import InputFile
from scoring.media import Medium


class AddedInputs:
    """For a dataset that `check_same_examples` has accepted. The files are copied first, and shown by `publish`."""

    def __init__(self, eval_set: EvalSet, dataset: Dataset) -> None:
        self._eval_set = eval_set
        self._source_names = () if eval_set.source_names else dataset.source_names
        self._media_names = () if eval_set.media_names else dataset.media_names
        # The examples that change, by position.
        self._examples: dict[int, Example] = {}
        self._copies: set[str] = set()
        if self._source_names or self._media_names or media.files_of(dataset.examples):
            for position, old in load_examples(eval_set).items():
                given = dataset.examples[position]
                sources = given.sources if self._source_names else old.sources
                new = replace(old, sources=sources, media=self._media(old.media, given.media, dataset.media_names))
                if new != old or any(medium.file for medium in new.media):
                    self._examples[position] = new

    def _media(self, stored: Sequence[Medium], given: Sequence[Medium], names: Sequence[str]) -> tuple[Medium, ...]:
        if self._media_names:
            return tuple(given)
        streams = self._eval_set.media_names
        by_stream = dict(zip(names if set(names) <= set(streams) else streams, given, strict=False))
        return tuple(old if old.path else by_stream.get(name, old) for name, old in zip(streams, stored, strict=True))

    def copy_files(self, report: Callable[[InputFile], None]) -> None:
        # The prefix keeps them apart from the files of earlier imports, which some storages would overwrite.
        stored = media.store_media(self._eval_set, [*self._examples.values()], report, prefix=f"{uuid.uuid4().hex}-")
        for (position, example), own in zip(list(self._examples.items()), stored, strict=True):
            self._copies |= {new.path for old, new in zip(example.media, own, strict=True) if old.file}
            self._examples[position] = replace(example, media=tuple(own))

    def discard_files(self) -> None:
        for path in self._copies:
            default_storage.delete(path)

    def publish(self, eval_set: EvalSet, user: User | None) -> list[str]:
        """Returns what changed, in words. `eval_set` is the set as it is now, locked, and the caller saves it."""
        if not self._examples:
            return []
        if eval_set.source_names != self._eval_set.source_names or eval_set.media_names != self._eval_set.media_names:
            raise InputError("was given other inputs just now. Import the files again.", file=eval_set.slug)
        for position, example in self._examples.items():
            eval_set.examples.filter(position=position).update(
                sources=example.sources,
                media=[medium.to_json() for medium in example.media],
                folded_sources=fold_all([*example.sources, *(medium.name for medium in example.media)]),
            )
        eval_set.source_names = eval_set.source_names or list(self._source_names)
        eval_set.media_names = eval_set.media_names or list(self._media_names)
        eval_set.stamp = uuid.uuid4()
        changes = [f"added the source {name!r}" for name in (*self._source_names, *self._media_names)]
        if count := len(self._copies):
            changes.append(f"added {count:,} media file{'s' if count > 1 else ''}")
        history.record(eval_set.task, history.Subject.GOLD, f"Imported {eval_set.name}: {'; '.join(changes)}", by=user)
        return changes

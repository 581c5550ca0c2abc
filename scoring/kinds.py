"""A kind bundles all that differs between tasks. Nothing outside the kinds branches on one."""

import random
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePosixPath
from typing import ClassVar

from scoring import registry
from scoring.data import Dataset, Example, Output, Settings, SystemOutputs
from scoring.formats.files import InputFile, Tree
from scoring.formats.inputs import FileRole, ReadOptions, SetFiles
from scoring.human.damage import Damage, foreign_words
from scoring.human.ratings import Suggestion


class Kind(ABC):
    """Pages draw an example of this kind with the partial `kinds/<name>.html`, explained by `<name>_legend.html`."""

    name: ClassVar[str]
    label: ClassVar[str]
    # For kinds that share their metrics: the one heading that those are listed under.
    family: ClassVar[str] = ""
    # The slug of the built-in taxonomy that its outputs are labelled with.
    taxonomy: ClassVar[str]
    # Which of "source", "reference" and "output" are running text. These get token counts, n-grams and machine tags.
    text_roles: ClassVar[tuple[str, ...]] = ("source",)
    # False: the compare page draws two outputs with the kind's own partial, not as a diff of their words.
    word_diffs: ClassVar[bool] = True
    takes_dense: ClassVar[bool] = False
    # Tells someone who adds a system what their file must hold.
    outputs_help: ClassVar[str] = ""
    # True: a set always has all of `default_metrics`. Naming some only puts those first. Any pair of systems
    # that they order differently is pointed out.
    metrics_together: ClassVar[bool] = False
    # The `Example.facts` that outputs refer to, so that a stored set keeps them for ever, like its sources.
    input_facts: ClassVar[tuple[str, ...]] = ()
    # True: the gold is all in `references` and `relations`. Otherwise facts or outputs give it away too, and only
    # managers may rate a set that hides it.
    gold_apart: ClassVar[bool] = False
    # True: a set is a log, to which a further import adds. Its examples have a fact `id`, and the kind has `merge`.
    grows: ClassVar[bool] = False

    @property
    def gold_formats(self) -> tuple[str, ...]:
        """The names that `ReadOptions` may give; none when the kind has only one format."""
        return ()

    @property
    def pred_formats(self) -> tuple[str, ...]:
        return ()

    def default_metrics(self, examples: Sequence[Example]) -> tuple[str, ...]:
        """The metrics of a set that names none."""
        return tuple(registry.metrics(self.name))

    def without_gold(self, example: Example) -> Example:
        return replace(example, references=(), relations=()) if self.gold_apart else example

    def find_sets(self, tree: Tree, options: ReadOptions) -> list[Dataset]:
        """The sets in a folder or zip; none if it is not laid out for this kind."""
        return []

    def claims(self, tree: Tree) -> set[PurePosixPath]:
        """Files that are surely in this kind's layout, which kinds of another layout then never see."""
        return set()

    def recognises(self, gold: InputFile, options: ReadOptions) -> bool:
        """Whether a single file, under any name, is surely this kind's gold."""
        return False

    def might_read(self, file: InputFile, options: ReadOptions) -> bool:
        """Whether to suggest this kind for a file that could not be read as the default one."""
        return False

    def role_of(self, path: PurePosixPath) -> FileRole | None:
        """As far as its name tells. A watcher uses it to take one system's outputs while another's are unfinished."""
        return None

    def holds_set(self, file: InputFile, options: ReadOptions) -> bool:
        """Whether a file brings its own gold, so that it needs no other beside it."""
        return False

    @abstractmethod
    def read_set(self, files: SetFiles, options: ReadOptions) -> Dataset:
        """One set from files whose roles the user named."""

    def read_inputs(self, file: InputFile, options: ReadOptions) -> list[Example]:
        """Examples without gold, for a baseline to run on."""
        return self.read_set(SetFiles(file.stem, {}, {}, {file.stem: file}, {}), options).examples

    @abstractmethod
    def read_outputs(
        self, name: str, file: InputFile, examples: Sequence[Example], options: ReadOptions
    ) -> SystemOutputs:
        """One system's file, for examples that are already known."""

    def merge(self, stored: Dataset, batch: Dataset) -> Dataset:
        """The examples of `stored`, which are those that `batch` names again, brought up to date; then the new ones."""
        raise NotImplementedError(f"A set of kind {self.name} does not grow.")

    @abstractmethod
    def align(self, example: Example, output: Output, settings: Settings) -> object:
        """How an output relates to its gold, in the shape that the kind's partial draws."""

    def suggest(self, example: Example, output: Output, settings: Settings) -> list[Suggestion]:
        """Errors that rules find in an output, for a person to accept or reject."""
        return []

    def damage(self, output: Output, donor: str, chance: random.Random) -> Damage | None:
        """A copy with one plain error, for an attention check. `donor` is the output for some other example."""
        return foreign_words(output.text, donor, chance) if output.data is None else None

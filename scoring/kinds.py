"""A kind bundles all that differs between tasks. Nothing outside the kinds branches on one."""

import random
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import ClassVar

from scoring.data import Dataset, Example, Output, Settings
from scoring.errors import InputError
from scoring.evaluation.metric_choice import MetricChoice
from scoring.formats.kind_files import KindFiles
from scoring.human.damage import Damage, foreign_words
from scoring.human.ratings import Suggestion


class Kind(ABC):
    """The half of a kind that needs no Django. Its app adds pages and routes: see `evalhub.registration`."""

    name: ClassVar[str]
    label: ClassVar[str]
    files: ClassVar[KindFiles]
    # The slug of the taxonomy that its outputs are labelled with: a built-in one, or one made in the admin.
    taxonomy: ClassVar[str] = "mqm"
    # Which of "source", "reference" and "output" are running text. These get token counts, n-grams and machine tags.
    text_roles: ClassVar[tuple[str, ...]] = ("source",)
    # True: the gold is all in `references` and `relations`. Otherwise facts or outputs give it away too, and only
    # managers may rate a set that hides it.
    gold_apart: ClassVar[bool] = False
    # True where people write gold on the site. A stored set then has its metrics before it has any gold.
    has_gold_editor: ClassVar[bool] = False
    # False where systems are meant to leave examples out, and the metrics keep to those that all of them answer.
    expects_every_output: ClassVar[bool] = True
    metric_choice: ClassVar[MetricChoice] = MetricChoice()
    # By name, as "module:Class", so that a baseline is imported only when it is wanted.
    baselines: ClassVar[Mapping[str, str]] = {}

    @abstractmethod
    def default_metrics(self, examples: Sequence[Example]) -> tuple[str, ...]:
        """The metrics of a set that names none."""

    @abstractmethod
    def align(self, example: Example, output: Output, settings: Settings) -> object:
        """How an output relates to its gold, in the shape that the kind's template draws."""

    def with_defaults(self, dataset: Dataset, normalize: str = "") -> Dataset:
        """Adds the metrics and options that its files suggest, and lists them in `Dataset.assumed`."""
        if normalize:
            raise InputError(
                f"is of the kind {self.label}, which has no WER to normalise (--normalize).", file=dataset.name
            )
        return dataset

    def without_gold(self, example: Example) -> Example:
        return replace(example, references=(), relations=()) if self.gold_apart else example

    def suggest(self, example: Example, output: Output, settings: Settings) -> list[Suggestion]:
        """Errors that rules find in an output, for a person to accept or reject."""
        return []

    def damage(self, output: Output, donor: str, chance: random.Random) -> Damage | None:
        """A copy with one plain error, for an attention check. `donor` is the output for some other example."""
        return foreign_words(output.text, donor, chance) if output.data is None else None

    def compile_kernels(self) -> None:  # noqa: B027
        """Call each numba kernel of the kind's own once, so that it is in the cache before anyone waits for it."""

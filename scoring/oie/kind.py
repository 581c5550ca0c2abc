"""The `oie` kind: sentences with gold relations, and systems that extract tuples from them."""

import random
from collections.abc import Sequence
from typing import TYPE_CHECKING

from scoring.data import Example, Output, Settings
from scoring.human.damage import Damage
from scoring.human.ratings import PLACE, ErrorSpan, Suggestion
from scoring.kinds import Kind
from scoring.oie.damage import swapped_arguments
from scoring.oie.formats.kind_files import OpenIeFiles
from scoring.oie.metric_choice import ByKindOfGold, usual_metrics
from scoring.oie.tuples import relations_in
from scoring.registry import register_kind

# Gold tuples times system tuples. Beyond it, matching would keep a rater waiting.
_MAX_SUGGESTED_PAIRS = 300_000

if TYPE_CHECKING:
    from scoring.oie.alignment import Alignment


@register_kind
class OpenIe(Kind):
    name = "oie"
    label = "Open information extraction"
    taxonomy = "oie"
    files = OpenIeFiles()
    gold_apart = True
    has_gold_editor = True
    metric_choice = ByKindOfGold()
    baselines = {
        "spacy-binary": "scoring.oie.baselines.spacy_extractor:SpacyBinary",
        "spacy-nary": "scoring.oie.baselines.spacy_extractor:SpacyNary",
    }

    def default_metrics(self, examples: Sequence[Example]) -> tuple[str, ...]:
        return usual_metrics(examples)

    def align(self, example: Example, output: Output | None, settings: Settings, strategy: str = "") -> "Alignment":
        """`strategy` is one of `alignment.VIEWS`; by default the first metric that applies to the sentence's gold."""
        from scoring.oie.alignment import align

        return align(example, output, strategy or self.default_metrics([example])[0])

    def suggest(self, example: Example, output: Output, settings: Settings) -> list[Suggestion]:
        """A class for each tuple that is unmatched under the usual strategy. Gold with wordings gives none."""
        if len(example.relations) * len(relations_in(output)) > _MAX_SUGGESTED_PAIRS:
            return []
        aligned = self.align(example, output, settings)
        places = [(view, {"target": "tuple", "tuple_index": view.index}) for view in aligned.system]
        places += [(view, {"target": "relation", "relation_key": view.relation.key}) for view in aligned.gold]
        return [
            Suggestion(view.suggestion, ErrorSpan((view.suggestion,), details={PLACE: place}))
            for view, place in places
            if view.suggestion
        ]

    def damage(self, output: Output, donor: str, chance: random.Random) -> Damage | None:
        return swapped_arguments(output, chance)

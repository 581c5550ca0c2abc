"""The `generation` kind: text out, one or more references."""

from collections.abc import Sequence
from dataclasses import replace

from scoring.data import CHOICES, Dataset, Example, Output, Settings, Span
from scoring.human.ratings import Suggestion
from scoring.kinds import Kind
from scoring.registry import register_kind
from scoring.text.alternatives import ALTERNATIVES
from scoring.text.formats.kind_files import GenerationFiles
from scoring.text.logs.records import INPUT, SCORED
from scoring.text.speech_defaults import with_speech_defaults


@register_kind
class Generation(Kind):
    name = "generation"
    label = "Text generation"
    taxonomy = "mqm"
    files = GenerationFiles()
    gold_apart = True
    text_roles = ("source", "reference", "output")
    baselines = {
        "google-translate": "scoring.translation.baseline:GoogleTranslate",
        "fuzzy-memory": "scoring.adaptation.translators:FuzzyMemory",
    }

    def default_metrics(self, examples: Sequence[Example]) -> tuple[str, ...]:
        if any(SCORED in example.facts for example in examples[:1]):
            return ()
        return ("bleu", "chrf") if any(example.references for example in examples) else ()

    def with_defaults(self, dataset: Dataset, normalize: str = "") -> Dataset:
        return with_speech_defaults(dataset, normalize)

    def without_gold(self, example: Example) -> Example:
        facts = {name: value for name, value in example.facts.items() if name not in (ALTERNATIVES, INPUT)}
        return replace(super().without_gold(example), facts=facts)

    def align(self, example: Example, output: Output, settings: Settings) -> list[Span]:
        from scoring.text.alignment import match_references

        if not example.references or CHOICES in example.facts:
            return []
        return match_references(output.text, example.references)

    def suggest(self, example: Example, output: Output, settings: Settings) -> list[Suggestion]:
        from scoring.text.suggestions import suggest

        return suggest(example, output.text)

"""What an exported rating says about its set, so that an import scores the outputs in the same way."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from dataclasses import fields as dataclass_fields
from typing import Any

from scoring import registry
from scoring.data import Dataset, Settings
from scoring.human.formats import fields

NOT_THE_WHOLE_SET = "so its automatic scores are not those of the whole set."


@dataclass(frozen=True, slots=True)
class SetDescription:
    source_lang: str = ""
    lang: str = ""
    tokenize: str = ""
    metrics: tuple[str, ...] = ()
    options: Mapping[str, Any] = field(default_factory=dict)
    source_name: str = ""
    reference_names: tuple[str, ...] = ()
    # How many the whole set has, rated or not.
    examples: int = 0

    @classmethod
    def within(cls, rating: Mapping[str, Any]) -> "SetDescription | None":
        """Other programs may use the key for a set's name."""
        if not isinstance(value := rating.get("set"), dict):
            return None
        return cls(
            **{name: fields.get(value, name, str) for name in ("source_lang", "lang", "tokenize", "source_name")},
            metrics=fields.get_list(value, "metrics", str),
            options=fields.get(value, "options", dict),
            reference_names=fields.get_list(value, "reference_names", str),
            examples=fields.get(value, "examples", int),
        )

    def to_json(self) -> dict[str, Any]:
        return {each.name: value for each in dataclass_fields(self) if (value := getattr(self, each.name))}

    @property
    def settings(self) -> Settings:
        return Settings(self.lang, self.tokenize, self.options)

    def applied_to(self, dataset: Dataset, file: str) -> Dataset:
        """Without references it gets no metrics. One that is not installed here is skipped."""
        known = registry.metrics(dataset.kind)
        metrics = self.metrics if dataset.reference_names else ()
        notes = [f"{file}: skipped the unknown metric {name!r}." for name in metrics if name not in known]
        if metrics and self.examples > len(dataset.examples):
            share = f"the {len(dataset.examples):,} rated examples of {self.examples:,}"
            notes.append(f"{file} holds only {share}, {NOT_THE_WHOLE_SET}")
        return replace(
            dataset,
            source_names=(self.source_name,) if self.source_name else dataset.source_names,
            source_lang=self.source_lang,
            metrics=tuple(name for name in metrics if name in known),
            settings=replace(self.settings, options={name: own for name, own in self.options.items() if name in known}),
            warnings=dataset.warnings + notes,
        )

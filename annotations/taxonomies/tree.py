"""A taxonomy read into memory, where its tree and its weights can be asked about without further queries."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from django.utils.functional import cached_property

from annotations.models import ErrorClass, Severity, Taxonomy
from scoring.errors import InputError

_DEFAULT_COLOUR = "#7a8396"


class TaxonomyTree:
    def __init__(self, taxonomy: Taxonomy) -> None:
        self.taxonomy = taxonomy
        self.severities = {severity.slug: severity for severity in taxonomy.severities.all()}
        children = defaultdict(list)
        for error_class in taxonomy.classes.all():
            children[error_class.parent_id].append(error_class)

        def descend(above: tuple[ErrorClass, ...]) -> Iterator[tuple[ErrorClass, ...]]:
            for child in children[above[0].pk if above else None]:
                yield (child, *above)
                yield from descend((child, *above))

        # Each class with its ancestors, nearest first. A parent comes just before its children.
        self.lineages = {lineage[0].slug: lineage for lineage in descend(())}
        self.classes = {slug: lineage[0] for slug, lineage in self.lineages.items()}
        self.offered = {
            slug: lineage[0] for slug, lineage in self.lineages.items() if not any(each.retired for each in lineage)
        }

    @classmethod
    def load(cls, **lookup: Any) -> dict[int, "TaxonomyTree"]:
        """By taxonomy id, in three queries."""
        taxonomies = Taxonomy.objects.filter(**lookup).distinct().prefetch_related("classes", "severities")
        return {taxonomy.pk: cls(taxonomy) for taxonomy in taxonomies}

    @cached_property
    def original(self) -> "TaxonomyTree | None":
        return TaxonomyTree(self.taxonomy.original) if self.taxonomy.original else None

    def get_classes(self, slugs: Iterable[str]) -> list[ErrorClass]:
        return [self._get(self.classes, "class", slug) for slug in dict.fromkeys(slugs)]

    def get_severity(self, slug: str) -> Severity | None:
        return self._get(self.severities, "severity", slug) if slug else None

    def _get(self, known: dict[str, Any], what: str, slug: str) -> Any:
        if slug not in known:
            raise InputError(f"{self.taxonomy} has no {what} named {slug!r}. It has: {', '.join(known) or 'none'}.")
        return known[slug]

    def family(self, slug: str) -> list[ErrorClass]:
        """A class and all below it; nothing for a slug of another taxonomy."""
        return [lineage[0] for lineage in self.lineages.values() if any(above.slug == slug for above in lineage)]

    def path(self, slug: str) -> str:
        return "/".join(error_class.name for error_class in reversed(self.lineages[slug]))

    def colour(self, slug: str) -> str:
        return next((above.colour for above in self.lineages[slug] if above.colour), _DEFAULT_COLOUR)

    def penalty(self, classes: Sequence[str], severity: str) -> float:
        """A label is one error, so of several classes the heaviest counts. No severity means the first."""
        severity = severity or next(iter(self.severities), "")
        usual = self.severities[severity].weight if severity else 1.0
        own = (
            next((above.weights[severity] for above in self.lineages[slug] if severity in above.weights), usual)
            for slug in classes
        )
        return max(own, default=usual)

    def to_json(self) -> dict[str, Any]:
        severities = self.severities.values()
        return {
            "slug": self.taxonomy.slug,
            "name": self.taxonomy.name,
            "description": self.taxonomy.description,
            "classes": [self._class_json(*lineage) for lineage in self.lineages.values()],
            "severities": list(self.severities),
            "severity_details": [
                {"slug": each.slug, "name": each.name, "hotkey": each.hotkey, "weight": each.weight}
                for each in severities
            ],
        }

    def _class_json(self, error_class: ErrorClass, *ancestors: ErrorClass) -> dict[str, Any]:
        slug = error_class.slug
        return {
            "slug": slug,
            "name": error_class.name,
            "path": self.path(slug),
            "parent": ancestors[0].slug if ancestors else None,
            "description": error_class.description,
            "colour": self.colour(slug),
            "hotkey": error_class.hotkey if slug in self.offered else "",
            "retired": slug not in self.offered,
            "weights": {severity: self.penalty([slug], severity) for severity in self.severities},
        }

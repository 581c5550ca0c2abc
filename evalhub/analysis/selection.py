"""What a visitor is looking at: a set, some of its systems, and a slice of its examples.

Pages and REST read the same query parameters through here.
"""

import copy
import hashlib
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass

import numpy as np
from django.core.exceptions import PermissionDenied
from django.http import QueryDict
from django.urls import reverse
from django.utils.functional import cached_property

from evalhub.accounts.models import Visitor
from evalhub.accounts.roles import Rights
from evalhub.analysis.prepared import prepared
from evalhub.analysis.reasons import has_reasons
from evalhub.analysis.results import Results
from evalhub.analysis.search import OUTPUT_OF, REASONS, describe_field, search
from evalhub.benchmarks import access, tagging
from evalhub.benchmarks.loading import TagIndex, load_resampling, load_tags
from evalhub.benchmarks.models import EvalSet, Run, Tag
from evalhub.benchmarks.run_names import SENT, Runs
from evalhub.benchmarks.textless import has_no_texts
from evalhub.registration import registered
from evalhub.scores.preparing import start_preparing
from scoring.errors import InputError
from scoring.formats.names import spelt_as
from scoring.metric import Mask, Metric
from scoring.stats.bootstrap import Bootstrap
from scoring.stats.units import Resampling


@dataclass(frozen=True)
class Filter:
    """A query parameter that narrows the slice on every page and route. It checks the visitor's rights itself.

    Its mask must not depend on the chosen systems: see `Runs.named_or_all`.
    """

    parameter: str
    mask: Callable[["Selection", str], Mask]
    describe: Callable[[str], str]
    # For the REST schema.
    help: str = ""


@dataclass(frozen=True)
class Narrowing:
    """One parameter that narrows the slice, with the query string that would drop it."""

    parameter: str
    value: str
    label: str
    without: str


class Selection:
    """`systems` stands in for the parameter of that name, on pages that choose their systems another way.

    Where the gold is hidden from `user`, only a caller that can do `without_gold` gets one. It is then the whole set,
    without tags: two slices that differ by one example would give that example's score away.
    """

    def __init__(
        self,
        user: Visitor,
        eval_set: EvalSet,
        params: QueryDict,
        systems: Sequence[str] = (),
        *,
        without_gold: bool = False,
        beside: Sequence[Metric] = (),
    ) -> None:
        self.user = user
        self.eval_set = eval_set
        self.params = params
        self.hides_gold = access.hides_gold(user, eval_set)
        if self.hides_gold and (not without_gold or self._asks_for_more()):
            raise PermissionDenied(access.HIDDEN)
        self.runs = Runs.of(eval_set, user)
        chosen = self.runs.choose(systems or params.getlist("systems"))
        # The systems that the visitor chose. Empty if they chose none.
        self.chosen_systems = [] if chosen is self.runs.newest else list(chosen)
        # Whether `results` has other systems than were asked for: see `showing`.
        self.shows_a_few = False
        if self.get("latest") == SENT:
            chosen = {name: self.runs.sent_last(name) for name in chosen}
        self.results = Results(eval_set, chosen, hides_gold=self.hides_gold, beside=beside)
        self.tags = TagIndex(eval_set.size, {}) if self.hides_gold else load_tags(eval_set)
        self.query = self.get("q").strip()
        self.mask = self._build_mask()
        self.count = int(self.mask.sum())
        self._bootstraps: dict[tuple[str, ...], Bootstrap] = {}

    def showing(self, systems: Sequence[str]) -> "Selection":
        """The same slice with the results of only these systems. Its links still carry the visitor's own choice."""
        if list(systems) == list(self.results.runs):
            return self
        shown = copy.copy(self)
        shown.results = Results(
            self.eval_set, {name: self.run_named(name) for name in systems}, hides_gold=self.hides_gold
        )
        shown.shows_a_few = True
        for of_all_systems in ("partial", "stamp"):
            vars(shown).pop(of_all_systems, None)
        return shown

    def run_named(self, name: str) -> Run:
        """The version that `name` means here, whether or not it is among the chosen systems."""
        return self.runs.sent_last(name) if self.get("latest") == SENT else self.runs.get(name)

    def spelt(self, name: str) -> str:
        """A system or a version as the set spells it."""
        return spelt_as(name.strip(), self.version_names)

    @cached_property
    def version_names(self) -> list[str]:
        """Every name of a run. The newest version of a system has two, with and without its number."""
        return [*self.runs.names, *map(self.runs.name_of, self.runs.newest.values())]

    def get(self, parameter: str) -> str:
        return self.params.get(parameter) or ""

    def getlist(self, parameter: str) -> list[str]:
        return [value for value in dict.fromkeys(self.params.getlist(parameter)) if value]

    def _asks_for_more(self) -> bool:
        narrowing = ("tag", "index", "q", "average", *(extra.parameter for extra in registered(Filter)))
        return any(self.getlist(parameter) for parameter in narrowing)

    def _build_mask(self) -> Mask:
        mask = np.ones(self.eval_set.size, dtype=bool)
        for tag in self._chosen_tags:
            if tag not in self.tags.positions:
                known = ", ".join(list(self.tags.positions)[:30]) or "none"
                is_early = self.eval_set.jobs.unfinished().filter(action__in=["count", "tag"], run=None).exists()
                later = " Its machine tags are still waiting for a worker." if is_early else ""
                raise InputError(f"This set has no tag named {tag!r}. It has: {known}.{later}")
            mask &= self.tags.mask(tag)
        if indexes := self.getlist("index"):
            mask &= self._index_mask(indexes)
        if self.query:
            mask &= search(self.eval_set, self.runs, self.query, self.get("in"))
        for extra in registered(Filter):
            for value in self.getlist(extra.parameter):
                mask &= extra.mask(self, value)
        return mask

    def _index_mask(self, indexes: Sequence[str]) -> Mask:
        mask = np.zeros(self.eval_set.size, dtype=bool)
        for index in indexes:
            if not (index.isdecimal() and len(index) < 10 and int(index) < len(mask)):
                raise InputError(f"An index must be a whole number from 0 to {len(mask) - 1}, not {index!r}.")
            mask[int(index)] = True
        return mask

    @property
    def names(self) -> list[str]:
        """The systems to choose from. A newest version that was chosen by its number is among them."""
        return list(dict.fromkeys([*self.runs.names, *self.results.runs]))

    @property
    def output_fields(self) -> dict[str, str]:
        """The values of `in` that search one system, with its name: for the chosen ones, and the one in use."""
        in_use = [self.get("in").removeprefix(OUTPUT_OF)] if self.get("in").startswith(OUTPUT_OF) else []
        return {OUTPUT_OF + name: name for name in (*self.results.runs, *in_use)}

    @property
    def searches_other_systems(self) -> bool:
        """Whether the search may have matched in an output that is not shown."""
        others = set(self.runs.newest.values()) - set(self.results.runs.values())
        return bool(self.query and others) and self.get("in") in ("", "outputs", REASONS)

    @property
    def offers_reasons(self) -> bool:
        """Whether the search has the field of reasons to choose."""
        return self.get("in") == REASONS or has_reasons(self.results)

    @cached_property
    def has_no_texts(self) -> bool:
        return has_no_texts(self.eval_set)

    @cached_property
    def rights(self) -> Rights:
        return access.rights_in(self.user, self.eval_set.task)

    @cached_property
    def tag_counts(self) -> dict[str, int]:
        """For each tag that occurs in the slice, on how many of its examples."""
        counts = {tag: int(self.mask[members].sum()) for tag, members in self.tags.positions.items()}
        return {tag: count for tag, count in counts.items() if count}

    @property
    def tag_choices(self) -> list[tuple[str, int]]:
        return [(tag, count) for tag, count in self.tag_counts.items() if tag not in self._chosen_tags]

    @cached_property
    def _chosen_tags(self) -> list[str]:
        return [spelt_as(tag, self.tags.positions) for tag in self.getlist("tag")]

    @property
    def saved_tag(self) -> str:
        """The tag's name, if the slice is just one tag that a manager may delete."""
        tags = self._chosen_tags
        return tags[0] if len(self.narrowings) == len(tags) == 1 and tags[0] in self.tags.saved else ""

    def save_as_tag(self, name: str) -> Tag:
        """The tag keeps the examples that match now."""
        if not self.narrowings:
            raise InputError("Give a search or a filter, such as `q`. Without one, every example would be tagged.")
        positions = np.flatnonzero(self.mask).tolist()
        tag = tagging.create_tag(eval_set=self.eval_set, name=name, positions=positions, user=self.user)
        start_preparing(self.eval_set)
        return tag

    @cached_property
    def partial(self) -> dict[str, int]:
        """The chosen systems that are partial on the slice, with how many of its examples they cover."""
        return self.results.coverage.partial(self.mask)

    @cached_property
    def resampling(self) -> Resampling:
        # This is the key of `load_resampling`, whose other callers then need not read the examples either.
        key = ("resampling", self.eval_set.stamp, asked := self.get("resample"))
        return prepared(self.results, key, lambda: load_resampling(self.eval_set, asked))

    @property
    def bootstrap(self) -> Bootstrap:
        return self.bootstrap_over(())

    def bootstrap_over(self, tags: tuple[str, ...]) -> Bootstrap:
        """For the mean over `tags`. It keeps its resamples, so all parts of a page share one."""
        if tags not in self._bootstraps:
            self._bootstraps[tags] = self.resampling.bootstrap(self.mask, [*map(self.tags.mask, tags)])
        return self._bootstraps[tags]

    @property
    def shortage(self) -> str:
        """Why the slice has no intervals, if it has none."""
        return self.resampling.shortage(self.bootstrap)

    @cached_property
    def stamp(self) -> Hashable:
        """Equal exactly when slice and scores are."""
        return self.results.stamp, self.mask_digest, self.hides_gold, self.resampling.unit

    @cached_property
    def mask_digest(self) -> bytes:
        return hashlib.sha256(np.packbits(self.mask).tobytes()).digest()

    @cached_property
    def narrowings(self) -> list[Narrowing]:
        found = [("tag", tag, f"Tag: {tag}") for tag in self.getlist("tag")]
        found += [("index", index, f"Example #{int(index) + 1}") for index in self.getlist("index")]
        if self.query:
            found.append(("q", self.get("q"), f"“{self.query}” in {describe_field(self.get('in'))}"))
        for extra in registered(Filter):
            found += [(extra.parameter, value, extra.describe(value)) for value in self.getlist(extra.parameter)]
        return [Narrowing(name, value, label, self._without(name, value)) for name, value, label in found]

    def _without(self, parameter: str, value: str) -> str:
        params = self.params.copy()
        params.setlist(parameter, [other for other in self.getlist(parameter) if other != value])
        params.pop("page", None)
        return f"?{params.urlencode()}"

    def url(self, url_name: str, **more: str | Sequence[str]) -> str:
        """The same slice on another of the set's pages."""
        return reverse(url_name, args=[self.eval_set.task.slug, self.eval_set.slug]) + self.slice_query(**more)

    def slice_query(self, **more: str | Sequence[str]) -> str:
        """A query string for the same slice on another page. `tag` and `common` narrow it; the rest replace."""
        params = QueryDict(mutable=True)
        for narrowing in self.narrowings:
            params.appendlist(narrowing.parameter, narrowing.value)
        if self.query and self.get("in"):
            params["in"] = self.get("in")
        # One tag's examples have no mean over tags.
        for name in ("systems", "resample", "autorank", "markdown", *(() if more.get("tag") else ("average",))):
            params.setlist(name, self.getlist(name))
        for name, given in more.items():
            kept = params.getlist(name) if name in ("tag", "common") else []
            values = [*kept, *([given] if isinstance(given, str) else given)]
            params.setlist(name, [value for value in dict.fromkeys(values) if value])
        encoded = params.urlencode()
        return encoded and f"?{encoded}"

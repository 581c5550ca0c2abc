"""The ratings of one session, and the values that its scores rest on."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence

from django.db.models import Count, Max, Sum
from django.utils.functional import cached_property

from annotations.models import AnnotationSession, Assignment, ErrorLabel
from annotations.rating.protocols.registry import protocol_of
from annotations.sessions.results.counting import counted
from annotations.sessions.results.gold import gold_of, values_under
from annotations.sessions.results.judgements import Judgement, by_output, load_judgements, run_names
from annotations.sessions.results.measures import own_measure
from annotations.taxonomies.tree import TaxonomyTree
from annotations.taxonomies.weights import TaxonomyWeights
from evalhub.benchmarks.run_names import Runs
from scoring.human.metrics.human import Human
from scoring.human.ratings import Item, Rating
from scoring.human.scores import item_scores
from scoring.metric import Mask, Statistics


class SessionRatings:
    """All that counts in a session. Nothing is read before it is asked for."""

    def __init__(self, session: AnnotationSession) -> None:
        self.session = session
        self.protocol = protocol_of(session)
        self.tree = TaxonomyTree(session.taxonomy)
        self.weights = TaxonomyWeights(self.tree)
        self.assignments = counted(session.assignments.exclude(purpose=Assignment.Purpose.CHECK))
        runs = list(session.runs.live().select_related("system").defer("report").order_by("system__name", "version"))
        self.names = run_names(runs)
        self.runs = {self.names[run.pk]: run for run in runs}
        if not self.protocol.rates_outputs:
            self.names = dict.fromkeys(session.runs.values_list("pk", flat=True), "")
            self.runs = Runs.of(session.eval_set).newest

    def stamp(self) -> Hashable:
        """A key for caches. It changes whenever the session's figures may have."""
        work = self.assignments.aggregate(Count("pk"), Sum("pk"), Sum("version"), Max("submitted_at"))
        labels = ErrorLabel.objects.filter(assignment__in=self.assignments).aggregate(Count("pk"), Sum("version"))
        taxonomy = TaxonomyTree(self.session.taxonomy).to_json()
        runs = {name: run.pk for name, run in self.runs.items()}
        return self.session.pk, self.session.created_at, repr((work, labels, taxonomy, runs))

    @cached_property
    def _judgements(self) -> dict[str, list[Judgement]]:
        return load_judgements(self.assignments, self.tree, self.names)

    @property
    def originals(self) -> list[Judgement]:
        return self._judgements[Assignment.Purpose.RATING]

    @cached_property
    def adjudications(self) -> dict[str, Judgement]:
        return {each.item: each for each in self._judgements[Assignment.Purpose.ADJUDICATION]}

    @cached_property
    def final(self) -> list[Judgement]:
        """What scores rest on: an item's adjudication where it has one, else its ratings."""
        settled = self.adjudications
        return [*(each for each in self.originals if each.item not in settled), *settled.values()]

    @cached_property
    def metric(self) -> Human:
        return own_measure(self.session)

    def too_little_rated(self, systems: Mapping[str, Statistics], rated: Mask) -> dict[str, int]:
        """The systems that are not ranked for lack of ratings. People's gaps only show how far they have got."""
        return {}

    def value(self, rating: Rating) -> float | None:
        return self.protocol.value(rating, self.weights)

    def item_values(self, judgements: Sequence[Judgement] | None = None) -> dict[str, dict[int, float]]:
        """By system and position: the mean over each item's raters, then over the items that an output is in."""
        judgements = self.final if judgements is None else judgements
        if not self.protocol.rates_outputs:
            return values_under(self.protocol, gold_of(self.protocol, judgements), self.session.eval_set, self.runs)
        if self.protocol.outputs_per_item == 1:
            return item_scores(by_output(judgements, self.protocol), self.value)
        pairs: dict[str, list[Judgement]] = defaultdict(list)
        for each in judgements:
            pairs[each.item].append(each)
        # Each pair stands in as one rater, so that a pair with more ratings weighs no more.
        merged = (
            Rating(Item(system, position), item, score=value)
            for item, group in pairs.items()
            for system, values in item_scores(by_output(group, self.protocol), self.value).items()
            for position, value in values.items()
        )
        return item_scores(merged, self.value)

"""One measure across the sets of a task, and the ranking by its mean."""

from collections import Counter
from collections.abc import Sequence

from django.http import HttpResponse, QueryDict
from django.utils.functional import cached_property

from evalhub.accounts.models import Visitor
from evalhub.analysis import common, rankings
from evalhub.analysis.averages import Average
from evalhub.analysis.leaderboard import measure_cells
from evalhub.analysis.selection import Selection
from evalhub.benchmarks.caching import cached
from evalhub.benchmarks.models import EvalSet, Task
from evalhub.presentation.downloads import table_file
from evalhub.presentation.head_to_head import HeadToHead
from evalhub.presentation.standings import SetScores, Standings, choose_sets, describe_scope, shared_measure
from evalhub.presentation.tables import Cell, Column, Table
from scoring.errors import InputError
from scoring.metric import Measure
from scoring.natural_order import natural_key
from scoring.stats.autorank import ALL, AUTORANK, AutoRank, choose_measures, find_name
from scoring.stats.rankings import Ranking

# The parameters that mean on each set what they mean on its own pages.
_PASSED_ON = ("tag", "resample", "average")


def standings_of(measures: Sequence[tuple[Selection, Measure]]) -> Standings:
    """Each set comes with its own measure of one name."""
    measure = shared_measure({selection.eval_set.name: own for selection, own in measures})
    averages = [(Average(selection), own) for selection, own in measures]
    if len(measures) == 1:
        ranking = rankings.ranking_of(*averages[0])
    else:
        ranking = cached(
            ("mean ranking", *((rankings.measure_stamp(each.selection, own), each.tags) for each, own in averages)),
            lambda: Ranking.of(measure, [rankings.part_of(*each) for each in averages]),
        )
    return Standings.of([_set_scores(*each) for each in measures], ranking)


def _set_scores(selection: Selection, measure: Measure) -> SetScores:
    eval_set, results, average = selection.eval_set, selection.results, Average(selection)
    scope = [narrowing.label for narrowing in selection.narrowings]
    if eval_set.revision > 1:
        scope.append(f"gold revision {eval_set.revision}")
    part = rankings.part_of(average, measure)
    described, shortage = describe_scope(part, selection.resampling, average.tags, *scope)
    remarks = [average.problem, shortage]
    if isinstance(part, AutoRank):
        signature = part.signature
        remarks += [] if results.pending else part.notes
    else:
        signature = results.signature(measure.name) if measure.name in results.measures else ""
    return SetScores(
        eval_set.slug,
        eval_set.name,
        measure,
        measure_cells(selection, measure, average),
        results.partial(measure, selection.mask),
        described,
        signature,
        [*filter(None, remarks)],
        selection.hides_gold,
        selection.resampling.csv_unit,
        results.references,
    )


def export(shown: Standings | HeadToHead, stem: str, file_format: str) -> HttpResponse:
    return table_file(stem, file_format, shown.table(brief=file_format == "latex"))


def _shared(lists: Sequence[Sequence[str]]) -> list[str]:
    """In the order of the first."""
    first, *others = lists or [[]]
    return [each for each in first if all(each in other for other in others)]


class TaskStandings:
    """`metric` is by default the first that most sets have. `sets` narrows the sets.

    `common=all` narrows each set to the examples that all of its systems cover, unless its gold is hidden.
    """

    def __init__(self, user: Visitor, task: Task, params: QueryDict) -> None:
        self.task, self._user, self._params = task, user, params
        if (asked := params.get(common.PARAMETER, "")) not in ("", common.ALL):
            raise InputError(f"Across sets, `{common.PARAMETER}` can only be `{common.ALL}`, not {asked!r}.")
        self.is_common = bool(asked)
        self.all_sets = sorted(task.sets.live(), key=lambda eval_set: natural_key(eval_set.name))
        chosen = choose_sets(params.getlist("sets"), {each.slug: each.name for each in self.all_sets})
        self.is_narrowed = len(chosen) < len(self.all_sets)
        sets = [eval_set for eval_set in self.all_sets if eval_set.slug in chosen]
        # One set's `bleu` from elsewhere must not be averaged with the `bleu` that is computed for another.
        self._metrics = [metric for eval_set in sets for metric in eval_set.get_metrics()]
        self.selections = [self._select(eval_set) for eval_set in sets]
        self.pending = sum(selection.results.pending for selection in self.selections)
        self.name = self._choose_measure(params.get("metric", ""))
        self.is_autorank = self.name == AUTORANK.name and self.name not in self.stored_measures
        self._lacking_metrics = self._pass_on_autorank() if self.is_autorank else []

    def _select(self, eval_set: EvalSet) -> Selection:
        params = QueryDict(mutable=True)
        for name in _PASSED_ON:
            params.setlist(name, self._params.getlist(name))
        try:
            selection = Selection(self._user, eval_set, params, without_gold=True, beside=self._metrics)
        except InputError as error:
            raise InputError(f"{eval_set.name}: {error}") from error
        if self.is_common and common.offer(selection, selection.results):
            params[common.PARAMETER] = common.ALL
            return Selection(self._user, eval_set, params, beside=self._metrics)
        return selection

    @property
    def has_documents(self) -> bool:
        return any(selection.resampling.documents for selection in self.selections)

    @property
    def resampling_note(self) -> str:
        units = sorted({selection.resampling.unit for selection, _ in self.counted})
        return f"Each set is resampled by {' or by '.join(units)}."

    @cached_property
    def average(self) -> dict[str, list[str]]:
        """For the menu of the mean over tags: of `Average`'s lists, what all sets have."""
        averages = [Average(selection) for selection, _ in self.counted]
        return {name: _shared([getattr(each, name) for each in averages]) for name in ("asked", "choices", "usual")}

    @cached_property
    def shared_tags(self) -> list[str]:
        """People's tags that every set has, and the chosen one."""
        indexes = [selection.tags for selection, _ in self.counted]
        own = _shared([[tag for tag in index.positions if tag not in index.machine] for index in indexes])
        return [*dict.fromkeys([*own, *filter(None, self._params.getlist("tag"))])]

    @cached_property
    def stored_measures(self) -> dict[str, Measure]:
        return {name: each for one in self.selections for name, each in one.results.measures.items()}

    @property
    def labels(self) -> dict[str, str]:
        """The measures to choose from. People's scores go without the name of one set's session."""
        labels = {
            name: measure.label.partition(" · ")[0] if self._sets_with[name] > 1 else measure.label
            for name, measure in self.stored_measures.items()
        }
        return {AUTORANK.name: AUTORANK.label} | labels if len(labels) > 1 or self.is_autorank else labels

    @cached_property
    def _sets_with(self) -> Counter[str]:
        return Counter(name for selection in self.selections for name in selection.results.measures)

    def _choose_measure(self, asked: str) -> str:
        if not asked:
            return next((name for name, _ in self._sets_with.most_common(1)), "")
        headlines = {
            name: each.measures[0].name for one in self.selections for name, each in one.results.metrics.items()
        }
        marked = {each.marked: name for one in self.selections for name, each in one.results.outside.items()}
        names = marked | headlines | {name: name for name in (*self.stored_measures, AUTORANK.name)}
        if (found := find_name(asked, names)) is None:
            known = ", ".join(self.stored_measures) or "no metric"
            raise InputError(f"None of these sets is scored with {asked!r}. They have: {known}.")
        return names[found]

    @cached_property
    def autorank_choice(self) -> list[str]:
        """The names of the measures that AutoRank takes on the sets that have them."""
        usual = [each for selection in self.selections for each in rankings.usual_measures(selection.results)]
        chosen = choose_measures(self._params.getlist(rankings.PARAMETER), self.stored_measures, usual)
        return list(dict.fromkeys(measure.name for measure in chosen))

    def _pass_on_autorank(self) -> list[Selection]:
        """Gives each set those of the chosen metrics that it has, and returns the sets that have none."""
        is_usual = self._params.getlist(rankings.PARAMETER) in ([], [""], [ALL])
        lacking = []
        for selection in self.selections:
            own = [name for name in self.autorank_choice if name in selection.results.measures]
            selection.params.setlist(rankings.PARAMETER, [ALL] if is_usual else own)
            if not own:
                lacking.append(selection)
        return lacking

    def measure_of(self, selection: Selection) -> Measure | None:
        """`None` for a set that is not scored with it."""
        if self.is_autorank:
            return None if selection in self._lacking_metrics else AUTORANK
        return selection.results.measures.get(self.name)

    @cached_property
    def cells(self) -> dict[str, dict[str, Cell]]:
        """By set and system."""
        return {selection.eval_set.slug: self._cells(selection) for selection in self.selections}

    def _cells(self, selection: Selection) -> dict[str, Cell]:
        measure, average = self.measure_of(selection), Average(selection)
        if measure is None:
            return {}
        try:
            average.require()
        except InputError as error:
            raise InputError(f"{selection.eval_set.name}: {error} Every set of the mean needs these tags.") from error
        return measure_cells(selection, measure, average)

    @cached_property
    def counted(self) -> list[tuple[Selection, Measure]]:
        """The sets of the mean. One on which nobody has the score, or will get it, would leave nobody to rank."""
        return [
            (selection, measure)
            for selection in self.selections
            if (measure := self.measure_of(selection))
            and (self.cells[selection.eval_set.slug] or selection.results.pending or selection.results.failures)
        ]

    @property
    def left_out(self) -> list[EvalSet]:
        counted = [selection for selection, _ in self.counted]
        return [selection.eval_set for selection in self.selections if selection not in counted]

    @cached_property
    def standings(self) -> Standings:
        if self.counted:
            return standings_of(self.counted)
        label = self.labels.get(self.name, "Score")
        return Standings([], Ranking.of(self.stored_measures.get(self.name, Measure(self.name, label)), []))

    @property
    def offers_common(self) -> bool:
        return any(common.offer(selection, selection.results) for selection, _ in self.counted)

    @property
    def status(self) -> dict[str, object]:
        """What REST adds to the standings."""
        return {"pending": self.pending, "left_out": [eval_set.slug for eval_set in self.left_out]}

    def scores_file(self, file_format: str) -> HttpResponse:
        """The scores without a mean: every set has a column, and the systems go by name, with partial ones last."""
        partial = {system for selection in self.selections for system in selection.partial}
        scored = {system for cells in self.cells.values() for system in cells}
        rows: list[list[str | Cell]] = [
            [system, *(cells.get(system, Cell()) for cells in self.cells.values())]
            for system in sorted(scored, key=lambda system: (system in partial, natural_key(system)))
        ]
        columns = [Column(each.eval_set.slug, each.eval_set.name, has_interval=True) for each in self.selections]
        notes = [f"{self.task.name}: {self.labels[self.name]}"] if self.name else []
        notes += [_set_scores(*each).note for each in self.counted]
        references = {system for selection in self.selections for system in selection.results.references}
        table = Table([Column("system", "System"), *columns], rows, notes, references=references)
        return table_file(f"{self.task.slug}-scores", file_format, table)

"""The report of a check: one judge against one source of people's ratings, as they are now."""

import math
from dataclasses import asdict
from typing import Any

from django.http import QueryDict
from django.utils.functional import cached_property

from annotations.checking.checks import check_of
from annotations.checking.comparison import MOST_WRONG, Comparison, Mistake
from annotations.checking.corrected import CorrectedScores
from annotations.checking.judges import Scores, get_judge, judges_of
from annotations.checking.model_sessions import ModelJudge
from annotations.checking.people import People, Source, choose_source, sources_of, stamp_of
from annotations.sessions.access import withheld_from
from annotations.sessions.results.ratings import SessionRatings
from evalhub.accounts.models import Visitor
from evalhub.accounts.roles import Right
from evalhub.analysis.examples import ExampleRow, OutputRow, load_rows
from evalhub.analysis.selection import Selection
from evalhub.benchmarks.caching import cached
from evalhub.benchmarks.loading import load_resampling
from evalhub.benchmarks.models import EvalSet
from scoring.errors import InputError

FEW_WRONG = 5
USUAL_MARGIN = 5


class Choice:
    """What a visitor asks for. `source` is `None` while people have rated nothing that could check the judge."""

    def __init__(self, user: Visitor, eval_set: EvalSet, params: QueryDict) -> None:
        self.params = params
        self.selection = selection = Selection(user, eval_set, QueryDict())
        name = params.get("judge", "")
        self.judge = get_judge(selection.results, name)
        self.judges = list({each.name: each for each in [*judges_of(selection.results), self.judge]}.values())
        sources = sources_of(selection)
        self.sources = [each for each in sources if each.name != self.judge.name]
        # A visitor who makes the chosen score the judge gets the default for people.
        asked = "" if params.get("people") == self.judge.name else params.get("people", "")
        self.source = choose_source(selection, self.sources, asked, self.judge.name)
        session = self.source.session if self.source else None
        self.is_withheld = bool(session and withheld_from(user).filter(pk=session.pk).exists())


class CheckReport:
    def __init__(self, choice: Choice, source: Source) -> None:
        params, session, eval_set = choice.params, source.session, choice.selection.eval_set
        self.source, self.session = source, session
        self.check = check_of(session) if session else None
        self.selection = _of_rated_runs(choice.selection, source)
        results = self.selection.results
        self.judge = Scores(results, choice.judge)
        # The page's form sends the statement along, but it was made about one source only.
        is_about_these = params.get("stated_for", source.name) == source.name
        self.stated_random = is_about_these and params.get("random", "").lower() in ("1", "true", "on")
        self.wrong_count = _count(params.get("wrong", ""))
        self._stamp = results.stamp, stamp_of(source)
        self.people = cached(("check, people", self._stamp), self._load_people)
        usual = self.check.margin if self.check else USUAL_MARGIN if self.people.is_percent else None
        self.margin = _margin(params.get("margin", "")) or usual
        resample = load_resampling(eval_set, params.get("resample", "")).asked
        self.corrected = CorrectedScores(self.judge, self.people, resample=resample, stated_random=self.stated_random)

    @cached_property
    def comparison(self) -> Comparison:
        resampling = self.corrected.resampling
        return cached(
            ("check", self._stamp, self.judge.measure.name, resampling.unit),
            lambda: Comparison(self.judge, self.people, resampling.groups),
        )

    def _load_people(self) -> People:
        results = self.selection.results
        if self.source.measure:
            return People.of_scores(Scores(results, self.source.measure))
        assert self.session
        return People.of_session(SessionRatings(self.session), results)

    @property
    def more_needed(self) -> int | None:
        return self.corrected.more_needed(self.margin) if self.margin else None

    @property
    def unrated_of_sample(self) -> int:
        """The examples of a session's sample that still wait for a rating of some output."""
        sample = self.people.sample
        if not (sample and sample.is_random):
            return 0
        return max((each.drawn - each.rated for each in self.corrected.systems.values()), default=0)

    @property
    def examples_to_add(self) -> int:
        """What the sample lacks for the wanted precision."""
        return max(0, (self.more_needed or 0) - self.unrated_of_sample)

    @cached_property
    def mistakes(self) -> list[tuple[Mistake, ExampleRow, OutputRow, str]]:
        """Each with the judge's reason."""
        shown = self.comparison.mistakes[: self.wrong_count]
        rows = load_rows(self.selection, sorted({each.position for each in shown}), outside=[])
        outputs = {(own.system, row.position): (row, own) for row in rows for own in row.outputs}
        # As on the examples page, only managers read what a model wrote in a session.
        model = ModelJudge.of(self.judge) if Right.MANAGE in self.selection.rights else None

        def explained(mistake: Mistake) -> tuple[Mistake, ExampleRow, OutputRow, str]:
            row, output = outputs[mistake.system, mistake.position]
            if model:
                return mistake, row, output, model.reason(output.prediction.pk, row.position)
            said = output.explanations.get(self.judge.measure.name)
            return mistake, row, output, said.text if said else ""

        return list(map(explained, shown))

    def to_json(self) -> dict[str, Any]:
        found, corrected, judge = self.comparison, self.corrected, self.judge.measure.name
        systems = {
            name: {
                "judge": each.judge,
                "people": each.found and asdict(each.found.labels_only),
                "corrected": each.found and asdict(each.found.powered),
                **{count: getattr(each, count) for count in ("outputs", "judged", "rated", "passed_over")},
            }
            for name, each in corrected.systems.items()
        }
        wrong = [
            {
                "system": each.system,
                "index": each.position,
                "judge": each.judge,
                "people": each.people,
                "reason": reason,
                "sources": [text for _, text in row.sources],
                "references": [text for _, text in row.references],
                "text": output.prediction.text,
            }
            for each, row, output, reason in self.mistakes
        ]
        return {
            "judge": judge,
            "people": self.source.name,
            "outputs": found.outputs,
            "raters": self.people.raters,
            "agreement": asdict(found.agreements),
            "bias": {
                "rescaled": found.is_rescaled,
                "by_system": {name: asdict(each) for name, each in found.by_system.items()},
                "by_length": [asdict(each) for each in found.by_length],
                "by_position": found.by_position and asdict(found.by_position),
            },
            "most_wrong": wrong,
            "systems": systems,
            "examples": int(corrected.frame.sum()),
            "random": corrected.is_drawn_here or self.stated_random,
            "resample": corrected.resampling.unit,
            "margin": self.margin,
            "more_needed": self.more_needed,
            "pending": self.selection.results.pending,
        }


def _of_rated_runs(selection: Selection, source: Source) -> Selection:
    """A session rated particular versions, which need not be the newest. The visitor gets those that they may see."""
    if source.session is None:
        return selection
    rated = set(source.session.runs.values_list("pk", flat=True))
    names = [name for name, run in (selection.runs.newest | selection.runs.earlier).items() if run.pk in rated]
    return Selection(selection.user, selection.eval_set, QueryDict(), names)


def _count(asked: str) -> int:
    if asked and not (asked.isdecimal() and len(asked) < 10 and int(asked) <= MOST_WRONG):
        raise InputError(f"`wrong` must be a whole number from 0 to {MOST_WRONG}, not {asked[:40]!r}.")
    return int(asked or FEW_WRONG)


def _margin(asked: str) -> float | None:
    try:
        margin = float(asked) if asked else None
    except ValueError:
        margin = math.nan
    if margin is not None and not 0 < margin < math.inf:
        raise InputError(f"`margin` must be a number above 0, not {asked[:40]!r}.")
    return margin

"""Compares two systems on each set in some files."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from evalhub.cli.check.scores_in_files import choose_scores
from evalhub.cli.check.verdict import Comparison, Side, WorseExample
from evalhub.cli.inputs import Inputs, say_what_was_read
from evalhub.cli.judge_options import JudgeOptions
from evalhub.cli.judged_sets import without_dropped_outputs
from evalhub.presentation.standings import choose_sets
from evalhub.presentation.terminal import warn
from scoring.errors import InputError
from scoring.evaluation.report import SetReport
from scoring.evaluation.scorable_sets import check_options_are_used
from scoring.formats.names import spelt_as
from scoring.formats.reading import read
from scoring.metric import Measure, Remark
from scoring.stats.significance import advantages, compare
from scoring.stats.slices import holm


def compare_on_files(
    given: Inputs,
    judge: JudgeOptions,
    sets: Sequence[str],
    new: str,
    old: str,
    metric: str,
    *,
    worst: int,
    common: bool,
) -> list[Comparison]:
    reading = read(given.handed(), given.options)
    say_what_was_read(reading)
    names = choose_sets(sets, {each.name: each.name for each in reading.sets})
    datasets = [each for each in reading.sets if each.name in names]
    systems = list(dict.fromkeys(system.name for each in datasets for system in each.systems))
    new, old = (_system(name, systems) for name in (new, old))
    datasets = [each for each in datasets if old in each.outputs_by_system]
    chosen = choose_scores(datasets, (new, old), metric)
    comparisons, due = [], []
    for dataset, choice in zip(datasets, chosen, strict=True):
        if choice is None:
            warn([f"{dataset.name} has no score {metric}, and is not checked."])
        elif new in dataset.outputs_by_system:
            due.append(choice)
        elif not common:
            cause = (
                f"has outputs of {old}, but none of {new}. Choose a set (--set), or those that both have (--common)."
            )
            raise InputError(cause, file=dataset.name)
    if common:
        due = [replace(each, dataset=without_dropped_outputs(each.dataset, (new, old))) for each in due]
    compared = [choice.dataset for choice in due]
    check_options_are_used(given.options, compared)
    with judge.judging(compared):
        for report, measure in (choice.scored() for choice in due):
            warn([*report.warnings, *report.unscored_notes])
            comparisons.append(_compared(report, measure, new, old, worst))
            if not (common or comparisons[-1].lacking):
                _check_enough_scored(report, measure, new)
    if not comparisons:
        raise InputError(f"No set has {metric} for both {new} and {old}.")
    return _adjusted(comparisons)


def _system(asked: str, known: Sequence[str]) -> str:
    if (name := spelt_as(asked, known)) not in known:
        raise InputError(f"There is no system {asked!r}. The files have: {', '.join(known) or 'none'}.")
    return name


def _check_enough_scored(report: SetReport, measure: Measure, new: str) -> None:
    """Where a metric failed on the same examples for both systems, neither lacks any that the other has."""
    if new in report.unscored.get(measure.name, ()) and new in report.partial_in(measure):
        cause = f"has too many outputs without {measure.name}. Compare on the others alone (--common)."
        raise InputError(cause, file=report.dataset.name)


def _compared(report: SetReport, measure: Measure, new: str, old: str, worst: int) -> Comparison:
    dataset, bootstrap = report.dataset, report.bootstrap
    of_new, of_old = (report.matrices[measure.name][system] for system in (new, old))
    if (difference := compare(bootstrap, measure, of_new, of_old)) is None:
        raise InputError(f"has no example with {measure.name} for both {new} and {old}.", file=dataset.name)
    leads = advantages(measure, of_new, of_old, bootstrap.mask)
    sentences = {new: measure.sentence_scores(of_new), old: measure.sentence_scores(of_old)}
    (checked,) = (system for system in dataset.systems if system.name == new)
    reasons = next((score.reasons for score in checked.scores if score.name == measure.name), ())

    def example(at: int) -> WorseExample:
        own, outputs = dataset.examples[at], [(name, dataset.outputs_by_system[name][at]) for name in (new, old)]
        sides = [Side(name, float(sentences[name][at]), each.text if each else "") for name, each in outputs]
        sides[0] = replace(sides[0], reason=reasons[at] if reasons else of_new.remarks.get(at, Remark()).reason)
        return WorseExample(at + 1, next(iter(own.sources), ""), next(iter(own.usable_references), ""), *sides)

    return Comparison(
        set_name=dataset.name,
        metric=measure.name,
        higher_is_better=measure.higher_is_better,
        new=new,
        old=old,
        new_score=difference.a,
        old_score=difference.b,
        examples=difference.examples,
        lacking=int((of_old.covered & ~of_new.covered).sum()),
        low=difference.low,
        high=difference.high,
        p_value=difference.p_value,
        note=report.resampling.to_json(bootstrap, of_new.covered & of_old.covered)["resample_note"],
        wins=int((leads > 0).sum()),
        losses=int((leads < 0).sum()),
        worst=[example(at) for at in np.argsort(leads, kind="stable")[:worst].tolist() if leads[at] < 0],
    )


def _adjusted(comparisons: list[Comparison]) -> list[Comparison]:
    """Of a harness's fifty tasks, one would otherwise fail by chance in most builds."""
    if len(comparisons) == 1:
        return comparisons
    note = f" The p-value is adjusted for {len(comparisons):,} sets (Holm)."
    return [
        each if p_value is None else replace(each, p_value=p_value, note=each.note + note)
        for each, p_value in zip(comparisons, holm([each.p_value for each in comparisons]), strict=True)
    ]

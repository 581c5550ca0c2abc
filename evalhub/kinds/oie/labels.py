"""Labels on tuples, their parts and missed relations, between the database and the values that files hold."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import asdict
from uuid import NAMESPACE_URL, UUID, uuid5

from django.db import transaction

from annotations.labels.queries import label_rows, visible_labels
from annotations.labels.services import Draft, edit_label
from annotations.labels.standing_session import label_output
from annotations.labels.targets import Place, marked_text
from annotations.models import ErrorLabel
from annotations.models.labels import LabelQuerySet
from annotations.taxonomies.queries import standing_taxonomy
from evalhub.accounts.models import User
from evalhub.accounts.roles import Right
from evalhub.analysis.selection import Selection
from evalhub.api.conflicts import Conflict
from evalhub.benchmarks.loading import load_examples
from evalhub.benchmarks.models import GoldRelation, Prediction, Run
from evalhub.kinds.oie.filters import class_name
from evalhub.kinds.oie.matcher import LimitedMatcher
from scoring.data import Example, render
from scoring.errors import InputError
from scoring.oie.formats.labels import Label, labels_in
from scoring.oie.limits import MAX_ARGUMENTS
from scoring.oie.tuples import argument_name

Target, Origin = ErrorLabel.Target, ErrorLabel.Origin
_TARGETS = (Target.TUPLE, Target.PART, Target.RELATION)


def part_name(part_index: int | None) -> str:
    if part_index is None:
        return ""
    return argument_name(part_index - 1) if part_index else "predicate"


def tuple_labels(selection: Selection, runs: Iterable[Run]) -> LabelQuerySet:
    """The labels on tuples that the visitor may see, whatever the slice."""
    visible = visible_labels(selection.user, selection.eval_set, selection.rights)
    return visible.filter(prediction__run__in=runs, target__in=_TARGETS)


def classes_by_target(selection: Selection, positions: Collection[int]) -> dict[tuple[int, int | str], set[str]]:
    """The classes on each labelled line, by its prediction's id and its tuple's index or its relation's key."""
    found: dict[tuple[int, int | str], set[str]] = defaultdict(set)
    if Right.LABEL in selection.rights:
        labels = tuple_labels(selection, selection.results.runs.values()).filter(prediction__position__in=positions)
        rows = labels.values_list("prediction", "tuple_index", "relation_key", "class_links__error_class__slug")
        for prediction, index, key, slug in rows:
            found[prediction, str(key) if index is None else index].add(slug)
    return dict(found)


def file_labels(labels: LabelQuerySet, run: Run, positions: Collection[int]) -> dict[int, list[Label]]:
    """By position. A missed relation has its latest words, also if it has left the gold."""
    labels = labels.filter(prediction__run=run, prediction__position__in=positions, target__in=_TARGETS)
    versions = GoldRelation.objects.filter(key__in=labels.values("relation_key")).order_by("version")
    relations = {version.key: version.to_relation() for version in versions}
    found = defaultdict(list)
    for row in label_rows(labels.order_by("pk")):
        details = {name: row[name] for name in ("annotator", "severity", "origin") if row[name]}
        target = (row["tuple_index"], relations.get(row["relation_key"]), part_name(row["part_index"]))
        found[row["example"]].append(Label(tuple(row["classes"]), row["comment"], *target, details))
    return found


def classify(
    *,
    user: User,
    prediction: Prediction,
    place: Place,
    strategy: str,
    error_class: str = "",
    seen_text: str | None = None,
    seen_suggestion: str | None = None,
) -> ErrorLabel:
    """Confirm the class suggested for an error, or give it another.

    It replaces the class of the user's own label there, or joins its classes if it has several. It is refused
    if the gold has since changed the words or the suggestion that the user saw.
    """
    marked_text(prediction, place, seen_text)
    suggested = _suggestion(prediction, place, strategy)
    if seen_suggestion not in (None, suggested):
        now = f"“{class_name(suggested)}”" if suggested else "no class"
        raise Conflict(f"The gold has changed in the meantime, and {now} is suggested there now.")
    if not (error_class := error_class or suggested):
        raise InputError(f"No class is suggested there under {strategy} matching. Name one.")
    with transaction.atomic():
        Prediction.objects.select_for_update(no_key=True).get(pk=prediction.pk)
        own = ErrorLabel.objects.live().filter(assignment__rater__user=user, assignment__session__standing=True)
        if label := own.filter(prediction=prediction, **asdict(place)).order_by("pk").last():
            classes = list(label.class_links.values_list("error_class__slug", flat=True))
            return edit_label(label=label, user=user, classes=[*(classes if len(classes) > 1 else ()), error_class])
        origin = Origin.SUGGESTION if error_class == suggested else Origin.PERSON
        offered = {"suggested": suggested, "strategy": strategy} if suggested else {}
        draft = Draft(place, [error_class], origin=origin, extra=offered)
        return label_output(user=user, prediction=prediction, draft=draft)[0]


def _suggestion(prediction: Prediction, place: Place, strategy: str) -> str:
    example = load_examples(prediction.run.eval_set, [prediction.position])[prediction.position]
    if (alignment := LimitedMatcher(strategy).align(example, prediction.to_output())) is None:
        return ""
    views = [view for view in alignment.system if view.index == place.tuple_index]
    views += [view for view in alignment.gold if view.relation.key == str(place.relation_key)]
    return views[0].suggestion if views else ""


@transaction.atomic
def adopt_labels(*, run: Run, user: User) -> tuple[int, int]:
    """Store the labels that came in a run's file, as `user`'s. Doing it again adds none.

    Returns how many are new, and how many were left out since the gold lacks their relation.
    """
    brought = labels_in(run.report)
    examples, added, left_out = load_examples(run.eval_set, brought), 0, 0
    severities = list(standing_taxonomy(run.eval_set).severities.values_list("slug", flat=True))
    for position, labels in brought.items():
        prediction = run.predictions.get(position=position)
        for number, label in enumerate(labels):
            key = uuid5(NAMESPACE_URL, f"run/{run.pk}/{run.digest}/{position}/{number}")
            if ErrorLabel.objects.filter(key=key).exists():
                continue
            if (place := _place(label, examples[position])) is None:
                left_out += 1
                continue
            severity = label.details["severity"] if label.details.get("severity") in severities else ""
            details = dict(label.details)
            draft = Draft(place, label.classes, severity, label.comment, key=key, origin=Origin.IMPORT, extra=details)
            added += label_output(user=user, prediction=prediction, draft=draft)[1]
    return added, left_out


def _place(label: Label, example: Example) -> Place | None:
    if label.missed:
        same = [each for each in example.relations if each.key == label.missed.key]
        same += [each for each in example.relations if render(each) == render(label.missed)]
        return Place(Target.RELATION, relation_key=UUID(same[0].key)) if same else None
    if not label.part:
        return Place(Target.TUPLE, tuple_index=label.index)
    part_index = next(index for index in range(MAX_ARGUMENTS + 1) if part_name(index) == label.part)
    return Place(Target.PART, tuple_index=label.index, part_index=part_index)

"""Changes to the gold. Each adds a version of one relation, and a revision of the set. The caller checks who may."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from uuid import UUID

from django.db import transaction
from django.db.models import Max
from django.http import Http404

from annotations.labels.outputs import get_output
from annotations.labels.targets import item_at
from evalhub.accounts.models import User
from evalhub.api.conflicts import Conflict
from evalhub.benchmarks import history
from evalhub.benchmarks.models import EvalSet, GoldRelation
from evalhub.presentation.highlights import as_drawn
from evalhub.scores import scheduling
from scoring.data import Part, Relation, render
from scoring.errors import InputError
from scoring.oie import editing, limits
from scoring.oie.duplicates import are_duplicates
from scoring.oie.tuples import relations_in

Action = GoldRelation.Action


@dataclass(frozen=True)
class GivenPart:
    """A part as someone gives it: stretches of the sentence, its text, or both."""

    text: str = ""
    spans: Sequence[Sequence[int]] = ()
    mark: str | None = None

    def in_sentence(self, sentence: str) -> Part:
        # A page draws a NUL as another sign, so words that were selected there come back with that sign.
        selected = editing.selected_part(sentence, self.spans)
        is_selected = as_drawn(selected.text) == self.text.strip()
        return selected if is_selected else editing.selected_part(sentence, self.spans, self.text)

    def as_argument(self, sentence: str) -> editing.Argument:
        return editing.Argument(self.in_sentence(sentence), self.mark)


class StaleRelation(Conflict):
    def __init__(self, latest: GoldRelation) -> None:
        who = latest.author.get_username() if latest.author else "An import"
        now = f"changed this relation to {render(latest.to_relation())}" if latest.current else "deleted this relation"
        super().__init__(f"{who} {now} in the meantime (version {latest.version}).")


def latest_version(eval_set: EvalSet, key: UUID) -> GoldRelation:
    if (latest := eval_set.relations.filter(key=key).order_by("version").last()) is None:
        raise Http404("This set has no such relation.")
    return latest


@transaction.atomic
def add_relation(
    *,
    eval_set: EvalSet,
    user: User,
    position: int,
    predicate: GivenPart,
    arguments: Sequence[GivenPart],
    fact: str = "",
    key: UUID,
) -> tuple[GoldRelation, bool]:
    """The relation, and whether it is new: the same `key` sent again adds no second one."""
    eval_set = _lock(eval_set)
    sentence = _sentence(eval_set, position)
    parts = [argument.as_argument(sentence) for argument in arguments]
    relation = editing.gold_relation(sentence, predicate.in_sentence(sentence), parts, fact=fact)
    return _add(eval_set, user, position, relation, key, Action.ADDED)


@transaction.atomic
def promote_tuple(
    *,
    eval_set: EvalSet,
    user: User,
    position: int,
    system: str,
    run_version: int | None = None,
    tuple_index: int,
    fact: str | None = None,
    key: UUID,
) -> tuple[GoldRelation, bool]:
    """Without `fact`, the tuple keeps its own if the sentence's gold has a fact of that name."""
    eval_set = _lock(eval_set)
    found = item_at(
        relations_in(get_output(user, eval_set, system, position, run_version).to_output()), tuple_index, "tuple"
    )
    if fact is None:
        fact = found.fact if eval_set.relations.filter(position=position, fact=found.fact).exists() else ""
    relation = replace(editing.promoted(_sentence(eval_set, position), found), fact=fact)
    return _add(eval_set, user, position, relation, key, Action.PROMOTED)


@transaction.atomic
def edit_relation(
    *,
    eval_set: EvalSet,
    user: User,
    key: UUID,
    version: int,
    predicate: GivenPart | None = None,
    arguments: Sequence[GivenPart] | None = None,
    fact: str | None = None,
) -> GoldRelation:
    """`None` leaves a field as it is. An edit that changes nothing succeeds at any version, so it can be resent."""
    eval_set = _lock(eval_set)
    latest = latest_version(eval_set, key)
    if not latest.current:
        raise StaleRelation(latest)
    sentence, old = _sentence(eval_set, latest.position), latest.to_relation()
    new = editing.edited(
        sentence,
        old if fact is None else replace(old, fact=fact),
        old.predicate if predicate is None else predicate.in_sentence(sentence),
        [editing.Argument(part) for part in old.arguments]
        if arguments is None
        else [argument.as_argument(sentence) for argument in arguments],
    )
    return latest if new == old else _advance(eval_set, latest, version, user, Action.EDITED, new)


@transaction.atomic
def delete_relation(*, eval_set: EvalSet, user: User, key: UUID, version: int | None = None) -> GoldRelation:
    eval_set = _lock(eval_set)
    latest = latest_version(eval_set, key)
    return _advance(eval_set, latest, version, user, Action.DELETED, latest.to_relation()) if latest.current else latest


@transaction.atomic
def restore_relation(
    *, eval_set: EvalSet, user: User, key: UUID, version: int | None = None, to_version: int | None = None
) -> GoldRelation:
    """Bring back the words of `to_version`; by default, those before the last change."""
    eval_set = _lock(eval_set)
    latest = latest_version(eval_set, key)
    earlier = eval_set.relations.filter(key=key, version=to_version or latest.version - 1).first()
    if earlier is None:
        raise InputError(f"There is no such earlier version. This relation is at version {latest.version}.")
    if not latest.current:
        _require_room(eval_set, latest.position)
    elif earlier.to_relation() == latest.to_relation():
        return latest
    if not _is_as_imported(eval_set, earlier.to_relation()):
        editing.check_parts(earlier.to_relation())
    return _advance(eval_set, latest, version, user, Action.RESTORED, earlier.to_relation())


def _lock(eval_set: EvalSet) -> EvalSet:
    return EvalSet.objects.select_for_update().defer("report").get(pk=eval_set.pk)


def _sentence(eval_set: EvalSet, position: int) -> str:
    if not 0 <= position < eval_set.size:
        raise InputError(f"An example is a whole number from 0 to {eval_set.size - 1}, not {position}.")
    return eval_set.examples.get(position=position).sources[0]


def _require_room(eval_set: EvalSet, position: int) -> None:
    if eval_set.relations.filter(position=position, current=True).count() >= limits.MAX_TUPLES:
        raise InputError(f"A sentence may have at most {limits.MAX_TUPLES:,} gold relations.")


def _is_as_imported(eval_set: EvalSet, relation: Relation) -> bool:
    imported = eval_set.relations.filter(key=relation.key, action=Action.IMPORTED) if relation.key else ()
    return any(render(version.to_relation()) == render(relation) for version in imported)


def _refuse_duplicate(eval_set: EvalSet, position: int, relation: Relation) -> None:
    """Copies that a file held count in the published scores, so one that was changed or deleted may come back."""
    for other in map(GoldRelation.to_relation, eval_set.relations.filter(position=position, current=True)):
        if are_duplicates(relation, other) and not all(_is_as_imported(eval_set, each) for each in (relation, other)):
            raise InputError(f"{render(other)} is in the gold already.")


def _add(
    eval_set: EvalSet, user: User, position: int, relation: Relation, key: UUID, action: str
) -> tuple[GoldRelation, bool]:
    if first := GoldRelation.objects.filter(key=key, version=1).first():
        if (first.eval_set_id, first.position, first.author_id) != (eval_set.pk, position, user.pk):
            raise Conflict("Another relation has this key.")
        return latest_version(eval_set, key), False
    _require_room(eval_set, position)
    _refuse_duplicate(eval_set, position, relation)
    last = eval_set.relations.filter(position=position).aggregate(order=Max("order", default=-1))["order"]
    added = eval_set.relations.create(
        position=position, order=last + 1, key=key, action=action, author=user, **GoldRelation.columns_of(relation)
    )
    _note(eval_set, added, user)
    return added, True


def _advance(
    eval_set: EvalSet, latest: GoldRelation, seen_version: int | None, user: User, action: str, relation: Relation
) -> GoldRelation:
    if seen_version not in (None, latest.version):
        raise StaleRelation(latest)
    if not (latest.current and are_duplicates(relation, latest.to_relation())):
        _refuse_duplicate(eval_set, latest.position, relation)
    eval_set.relations.filter(pk=latest.pk).update(current=False)
    following = latest.successor(action=action, author=user, **GoldRelation.columns_of(relation))
    following.save()
    _note(eval_set, following, user)
    return following


def _note(eval_set: EvalSet, version: GoldRelation, user: User) -> None:
    scheduling.note_gold_change(eval_set=eval_set, position=version.position)
    text = f"{version.action.capitalize()} {render(version.to_relation())} in sentence {version.position + 1:,}"
    history.record(eval_set.task, history.Subject.GOLD, f"{text} of {eval_set.name}", by=user)

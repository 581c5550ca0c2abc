"""The names that raters go by in reports and exports."""

from collections.abc import Iterable

from annotations.models import AnnotationSession, Rater
from annotations.models.raters import full_name
from evalhub.accounts.models import User
from scoring.human.model_labelled import marked_name


def rater_names(ids: Iterable[int]) -> dict[int, str]:
    """By id, and no two alike. An imported rater goes by the name in their file, unless that is another's full name."""
    raters = list(Rater.objects.filter(pk__in=set(ids)).select_related("user"))
    short = {each.pk: each.name for each in raters if each.kind == Rater.Kind.IMPORTED}
    taken = set(User.objects.filter(username__in=short.values()).values_list("username", flat=True))
    if prefixed := [name for name in short.values() if ":" in name]:
        taken.update(Rater.objects.annotate(full=full_name()).filter(full__in=prefixed).values_list("full", flat=True))
    models = {each.pk: marked_name(each.name) for each in raters if each.kind == Rater.Kind.MODEL}
    names = {each.pk: each.name if each.pk in short and each.name not in taken else str(each) for each in raters}
    return names | models


def names_stamp(session: AnnotationSession) -> frozenset[tuple[int, str]]:
    """For the key of what is cached with raters' names in it, since an account may be added or renamed."""
    return frozenset(rater_names(session.assignments.values_list("rater", flat=True).distinct()).items())

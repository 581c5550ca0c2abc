"""What must hold of a taxonomy, whether it is edited on a task's page or in the admin."""

from collections import Counter
from collections.abc import Sequence

from django.core.exceptions import ValidationError

from annotations.models import ErrorClass, Severity
from annotations.models.taxonomies import MAX_CLASSES, MAX_DEPTH, MAX_NAME
from annotations.taxonomies.slugs import class_key


def check_hotkeys(rows: Sequence[ErrorClass] | Sequence[Severity]) -> None:
    for hotkey, uses in Counter(each.hotkey for each in rows if each.hotkey).items():
        if uses > 1:
            users = " and ".join(each.name for each in rows if each.hotkey == hotkey)
            raise ValidationError(f"The hotkey {hotkey} is used {uses} times: by {users}.")


def check_tree(classes: Sequence[ErrorClass]) -> None:
    """`classes` are all that the taxonomy would have."""
    if len(classes) > MAX_CLASSES:
        raise ValidationError(f"A taxonomy has at most {MAX_CLASSES:,} classes.")
    _check_names(classes)
    stored: dict[int | None, ErrorClass] = {each.pk: each for each in classes if each.pk}
    for error_class in classes:
        seen, above, path = {error_class.pk}, error_class.parent_id, error_class.name
        while above is not None:
            if above in seen:
                raise ValidationError(f"The parents of {error_class} run in a circle.")
            if above not in stored:
                raise ValidationError(f"{error_class} lies below a class that is being deleted.")
            seen.add(above)
            above, path = stored[above].parent_id, f"{stored[above].name}/{path}"
        if len(seen) > MAX_DEPTH:
            raise ValidationError(f"{error_class} would lie more than {MAX_DEPTH} levels deep.")
        if len(path) > MAX_NAME:
            raise ValidationError(f"With its parents' names, {error_class} would have over {MAX_NAME} characters.")


def _check_names(classes: Sequence[ErrorClass]) -> None:
    """Reports and files know a class by its path of names."""
    uses = Counter((each.parent_id, class_key(each.name)) for each in classes)
    if twin := next((each for each in classes if uses[each.parent_id, class_key(each.name)] > 1), None):
        raise ValidationError(f"Two classes with the same parent are named {twin}.")

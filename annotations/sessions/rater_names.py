"""The accounts of imported raters, and the names that raters go by."""

from collections.abc import Iterable

from evalhub.accounts.models import User

# No user name may hold a colon, so nobody can register, rename or reactivate their way into such an account.
IMPORTED = "imported:"


def rater_names(usernames: Iterable[str]) -> dict[str, str]:
    """An imported rater goes by the name in their file, unless another account has it."""
    short = {name: name.removeprefix(IMPORTED) for name in usernames}
    taken = set(User.objects.filter(username__in=short.values()).values_list("username", flat=True))
    return {name: name if plain in taken else plain for name, plain in short.items()}

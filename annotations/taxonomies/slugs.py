from itertools import count

from django.utils.text import slugify

from scoring.human.weights import fold


def class_key(path: str) -> str:
    """Equal for two spellings of a class. Files write "Non-translation!" with and without its mark."""
    return fold(path.replace("!", ""))


def free_slug(name: str, used: set[str]) -> str:
    """A slug for `name` that is not among the `used` ones, to which it is added."""
    stem = slugify(name).replace("-", "_")[:90] or "other"
    slug, numbers = stem, count(2)
    while slug in used:
        slug = f"{stem}_{next(numbers)}"
    used.add(slug)
    return slug

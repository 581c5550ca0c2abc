from itertools import count

from django.utils.text import slugify


def free_slug(name: str, used: set[str]) -> str:
    """A slug for `name` that is not among the `used` ones, to which it is added."""
    stem = slugify(name).replace("-", "_")[:90] or "other"
    slug, numbers = stem, count(2)
    while slug in used:
        slug = f"{stem}_{next(numbers)}"
    used.add(slug)
    return slug

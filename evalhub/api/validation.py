from typing import Any, TypeVar

from rest_framework.serializers import Serializer

S = TypeVar("S", bound=Serializer)


def validated(shape: type[S], data: Any, *, partial: bool = False) -> S:
    """What does not fit `shape` is answered with 400."""
    given = shape(data=data, partial=partial)
    given.is_valid(raise_exception=True)
    return given

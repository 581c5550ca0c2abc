"""The one way in which an app adds to the site: its `apps.py` lists its parts, and shared code asks for them by type.

Each type of part is defined beside the code that uses it, so that code needs to import no app above it.
docs/reference/architecture.md lists the types.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import Any, ClassVar, TypeVar

from django.apps import apps
from django.utils.functional import cached_property

T = TypeVar("T")


@dataclass(frozen=True)
class Routes:
    """A module with `urlpatterns`, which are added at the root of the site."""

    module: str


@dataclass(frozen=True)
class Stylesheet:
    """A static file that every page loads."""

    path: str


class SiteApp:
    """Mix it into an `AppConfig`. Deriving from that would make Django find two configurations in each `apps.py`."""

    verbose_name: Any
    # The kinds of task that its parts are for. Empty: all of them.
    kinds: ClassVar[tuple[str, ...]] = ()

    def parts(self) -> Iterable[object]:
        """Import them in here, since models cannot be imported while `apps.py` is."""
        return ()

    @cached_property
    def loaded_parts(self) -> tuple[object, ...]:
        return tuple(self.parts())

    def ready(self) -> None:
        # A faulty part should stop the start, and workers should have imported theirs before they fork.
        _ = self.loaded_parts


def registered(part_type: type[T], kind: str | None = None) -> list[T]:
    """In the order of `INSTALLED_APPS`. With `kind`, the parts that are only for other kinds are left out."""
    return list(_parts(part_type, kind))  # type: ignore[arg-type]


def registered_for(part_type: type[T], kind: str) -> T | None:
    """For a type of which a kind has at most one."""
    return next(iter(registered(part_type, kind)), None)


def family_of(kind: str) -> str:
    """The name of the app that serves this kind among others, such as "Text correction"; else an empty string."""
    return next((str(app.verbose_name) for app in _site_apps() if kind in app.kinds and len(app.kinds) > 1), "")


@cache
def _parts(part_type: Any, kind: str | None) -> tuple[Any, ...]:
    """Parts never change once loaded, and some are asked for many times in one request."""
    serving = [app for app in _site_apps() if kind is None or not app.kinds or kind in app.kinds]
    return tuple(part for app in serving for part in app.loaded_parts if isinstance(part, part_type))


def _site_apps() -> list[SiteApp]:
    return [app for app in apps.get_app_configs() if isinstance(app, SiteApp)]

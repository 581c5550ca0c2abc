"""The schema that a set of migrations gives, which need not be the one of today's models."""

from collections.abc import Iterable

from django.db import connections
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Model

from scoring.errors import InputError
from scoring.version import __version__

Migration = tuple[str, str]

# Logins, failed logins, unconfirmed uploads, prepared views and queue messages: nobody's work, and bound to one key.
_PASSING_APPS = ("sessions", "axes", "django_q")
_PASSING_MODELS = (
    "benchmarks.installation",
    "benchmarks.pendingupload",
    "benchmarks.preparedview",
    "benchmarks.worker",
)


def applied_migrations(using: str) -> list[Migration]:
    return sorted(key for key in MigrationRecorder(connections[using]).applied_migrations() if is_lasting(key))


def refuse_newer(migrations: Iterable[Migration], what: str) -> None:
    on_disk = MigrationLoader(None).disk_migrations
    known = {*on_disk, *(tuple(replaced) for migration in on_disk.values() for replaced in migration.replaces)}
    if unknown := [".".join(key) for key in migrations if key not in known]:
        raise InputError(
            f"{what} was written by a newer EvalHub than this one ({__version__}), which lacks the migration "
            f"{unknown[0]}. Upgrade EvalHub. Nothing was changed."
        )


def models_after(migrations: Iterable[Migration]) -> list[type[Model]]:
    """Every model with a table, as it was once these migrations had run."""
    loader = MigrationLoader(None)
    nodes = [key for key in migrations if key in loader.graph.nodes]
    models = loader.project_state(nodes).apps.get_models(include_auto_created=True) if nodes else []
    return [model for model in models if not model._meta.proxy]


def lasting_models(migrations: Iterable[Migration]) -> list[type[Model]]:
    return [model for model in models_after(migrations) if model._meta.label_lower not in _PASSING_MODELS]


def is_lasting(migration: Migration) -> bool:
    return migration[0] not in _PASSING_APPS

"""`evalhub check`, which fails a build on a significant regression."""

from evalhub.cli.check.command import check

__all__ = ["check"]

"""Finds a set by the names that its user knows, which may be titles or be spelt in another letter case."""

import unicodedata
from collections.abc import Iterator
from itertools import count
from typing import Any
from urllib.parse import quote

from evalhub.client.errors import Refused
from evalhub.client.transport import Transport

LARGEST_PAGE = 1000
_NAMES_TOLD = 20


def set_path(task: str, eval_set: str) -> str:
    return f"tasks/{quote(task, safe='')}/sets/{quote(eval_set, safe='')}/"


def find_set(transport: Transport, task: str, eval_set: str) -> str:
    """Its path."""
    task = _slug(list(_listed(transport, "tasks/")), task, "There is no task")
    sets = list(_listed(transport, f"tasks/{quote(task, safe='')}/sets/"))
    return set_path(task, _slug(sets, eval_set, f"The task {task!r} has no set"))


def _listed(transport: Transport, path: str) -> Iterator[dict[str, Any]]:
    """The address in `next` is not followed. Behind a proxy it may name another host."""
    for page in count(1):
        answer = transport.request("GET", path, params={"page": page, "page_size": LARGEST_PAGE})
        yield from answer.get("results", ())
        if not answer.get("next"):
            return


def _slug(items: list[dict[str, Any]], name: str, lacking: str) -> str:
    ways = (
        [item for item in items if item["slug"] == name],
        [item for item in items if item["name"] == name],
        [item for item in items if _key(name) in (_key(item["slug"]), _key(item["name"]))],
    )
    slugs = [item["slug"] for item in next(filter(None, ways), [])]
    if len(slugs) == 1:
        return slugs[0]
    if slugs:
        raise Refused(f"{name!r} may be any of {', '.join(slugs)}. Give one of these.", 404)
    known = ", ".join(item["slug"] for item in items[:_NAMES_TOLD]) + (", …" if len(items) > _NAMES_TOLD else "")
    raise Refused(f"{lacking} named {name!r} that you may read. You may read: {known or 'none'}.", 404)


def _key(name: str) -> str:
    """A slug has a hyphen where the name that it was made of has a space."""
    return "-".join(unicodedata.normalize("NFC", name).casefold().split())

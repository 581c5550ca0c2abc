"""A set's media in Django's storage: writing them, their addresses, who may fetch them, and their removal."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import PurePosixPath

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.http import Http404
from django.urls import reverse

from evalhub.accounts.models import User, Visitor
from evalhub.accounts.roles import SignInRequired
from evalhub.benchmarks import access
from evalhub.benchmarks.models import EvalSet
from evalhub.home import is_disk_full
from evalhub.registration import registered
from scoring.data import Example
from scoring.errors import InputError
from scoring.formats.files import InputFile
from scoring.media import Medium


@dataclass(frozen=True)
class MediaGrant:
    """Lets someone who may not browse a task fetch the media of one example, given by its position."""

    allows: Callable[[User, EvalSet, int], bool]


def files_of(examples: Sequence[Example]) -> set[InputFile]:
    """The media files of the examples. A file that several of them share is listed once."""
    return {medium.file for example in examples for medium in example.media if medium.file}


def store_media(
    eval_set: EvalSet, examples: Sequence[Example], report: Callable[[InputFile], None], prefix: str = ""
) -> Iterator[list[Medium]]:
    """Copies the files, and yields each example's media as stored. `report` hears of each file."""
    stored: dict[InputFile, Medium] = {}

    def store(medium: Medium) -> Medium:
        if medium.file and medium.file not in stored:
            # Users' names never reach the storage.
            path = f"{_folder(eval_set)}/{prefix}{len(stored)}{PurePosixPath(medium.name).suffix.lower()}"
            stored[medium.file] = Medium(path=_copy(medium.file, path), checksum=medium.file.checksum())
            report(medium.file)
        return replace(stored[medium.file], name=medium.name) if medium.file else medium

    return ([store(medium) for medium in example.media] for example in examples)


def _copy(file: InputFile, path: str) -> str:
    try:
        with file.stream() as content:
            return default_storage.save(path, File(content))
    except InputError as error:
        if error.__cause__ and is_disk_full(error.__cause__):
            raise error.__cause__ from None  # A full disk must not be reported as a bad file.
        raise


def are_same(stored: Sequence[Medium], read: Sequence[Medium]) -> bool:
    """A name alone, as in COCO JSON sent without its images, stands for the stored file, and the other way round."""
    return len(stored) == len(read) and all(
        old.name == new.name and (not (new.file and old.path) or old.checksum == new.file.checksum())
        for old, new in zip(stored, read, strict=True)
    )


def delete_media(instance: EvalSet, **signal: object) -> None:
    """Follows the deletion of a set, whether by itself or with its task."""
    if instance.media_names:
        transaction.on_commit(partial(_delete_folder, _folder(instance)))


def discard_media(eval_set: EvalSet) -> None:
    """Remove the media of a set that was never published. It writes no row, so it works on a full disk."""
    if eval_set.media_names:
        _delete_folder(_folder(eval_set))


def _delete_folder(folder: str) -> None:
    with suppress(FileNotFoundError):
        for name in default_storage.listdir(folder)[1]:
            default_storage.delete(f"{folder}/{name}")
        default_storage.delete(folder)


def _folder(eval_set: EvalSet) -> str:
    # Another database that has used this storage may have had a set with the same id, but not the same time.
    return f"sets/{eval_set.pk}-{eval_set.created_at:%Y%m%d%H%M%S%f}"


def media_urls(eval_set: EvalSet, position: int) -> Callable[[int], str]:
    """The address of each of an example's media, by its place among them."""
    return lambda place: reverse("api-media", args=[eval_set.task.slug, eval_set.slug, position, place])


def get_medium(user: Visitor, task_slug: str, slug: str, position: int, place: int) -> Medium:
    """A file that `user` may not see gets the same answer as one that does not exist."""
    eval_set = EvalSet.objects.live().filter(task__slug=task_slug, slug=slug).defer("report").first()
    if not eval_set or not _may_fetch(user, eval_set, position):
        raise Http404("There is no such file.") if user.is_authenticated else SignInRequired()
    media = eval_set.examples.filter(position=position).values_list("media", flat=True).first() or []
    if place >= len(media) or not media[place]["path"]:
        raise Http404("There is no such file.")
    return Medium(**media[place])


def _may_fetch(user: Visitor, eval_set: EvalSet, position: int) -> bool:
    if access.tasks_for(user).filter(pk=eval_set.task_id).exists():
        return True
    return isinstance(user, User) and any(grant.allows(user, eval_set, position) for grant in registered(MediaGrant))

"""One look at a watched root: its folders, and what their files are, by name and without opening any."""

import hashlib
import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from scoring import registry
from scoring.errors import InputError
from scoring.formats import limits
from scoring.formats.files import is_litter, without_gz
from scoring.formats.inputs import FileRole
from scoring.formats.rows import TABLE_SUFFIXES
from scoring.outside import score_files
from scoring.outside.known_outputs import SAYS_SCORES
from scoring.text.logs.lm_eval.files import is_named_by_harness

ROOT = PurePosixPath()
# Starts the key of a file of scores among a folder's outputs. No system's name does.
SCORES = "/"


class Stamp(NamedTuple):
    """Differs after any write. The change time tells even where a copy has kept the modification time."""

    size: int
    modified: int
    changed: int


# By path below the root. `None` for what cannot be looked at, such as a link that leads nowhere.
Files = dict[PurePosixPath, Stamp | None]


@dataclass
class Folder:
    """The files of one set, or of a task's folder whose layout does not show in names."""

    path: PurePosixPath
    # The folder that its task is named after.
    top: PurePosixPath
    laid_out: bool
    # Gold, sources, tags and configuration.
    inputs: Files = field(default_factory=dict)
    # By system. Each file of scores counts as one too, so that it is read again only when it changes itself.
    outputs: dict[str, Files] = field(default_factory=dict)
    # Checkpoints, logs and the like, which may change without end. Nothing waits for them.
    others: Files = field(default_factory=dict)


def stamp_of(path: Path) -> Stamp | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return Stamp(status.st_size, status.st_mtime_ns, status.st_ctime_ns)


def fingerprint(files: Mapping[PurePosixPath, Stamp | None], *more: object) -> str:
    stamps = sorted((str(path), stamp) for path, stamp in files.items())
    return hashlib.sha256(ascii([stamps, more]).encode()).hexdigest()


def find_folders(root: Path) -> list[Folder]:
    """A folder with gold or sources is a set, and owns what lies below it. Any other file goes to its top folder."""
    if not root.is_dir():
        raise InputError("there is no such folder.", file=str(root))
    roles = {path: _role(path) for path in _walk(root)}
    homes = {path.parents[role.depth] for path, role in roles.items() if role and role.gold}
    with_sources = {path.parent for path, role in roles.items() if role and role.sources}
    homes |= {folder for folder in with_sources if (homes | with_sources).isdisjoint(folder.parents)} - {
        parent for home in homes for parent in home.parents
    }
    tops = {_top(home) for home in homes}
    # lm-evaluation-harness writes a folder for each model, and those belong to one task.
    models = {path.parent for path in roles if len(path.parts) == 2 and is_named_by_harness(path.name) and not tops}
    folders: dict[PurePosixPath, Folder] = {}
    for path, role in roles.items():
        home = next((parent for parent in path.parents if parent in homes), None)
        if home is None and role:
            home = path.parents[role.depth]
        elif home is None:
            home = ROOT if _top(path.parent) in models else _top(path.parent)
            if home in tops or (home == ROOT and tops):
                continue
        if home not in folders:
            folders[home] = Folder(home, ROOT if ROOT in homes else _top(home), laid_out=home in homes)
        folder = folders[home]
        if role and role.system and folder.laid_out:
            files = folder.outputs.setdefault(role.system, {})
        elif folder.laid_out and not role and _says_scores(path):
            files = folder.outputs.setdefault(f"{SCORES}{path}", {})
        else:
            files = folder.inputs if role or not folder.laid_out else folder.others
        files[path] = stamp_of(root / path)
    return [folders[path] for path in sorted(folders)]


def _says_scores(path: PurePosixPath) -> bool:
    path = path.with_name(without_gz(path.name))
    is_named = bool(SAYS_SCORES.search(path.stem)) or "comet" in path.stem.lower()
    return path.suffix == score_files.SUFFIX or (is_named and path.suffix in (".txt", *TABLE_SUFFIXES))


def _top(folder: PurePosixPath) -> PurePosixPath:
    return PurePosixPath(*folder.parts[:1])


def _role(path: PurePosixPath) -> FileRole | None:
    path = path.with_name(without_gz(path.name))
    return next((role for kind in registry.kinds().values() if (role := kind.files.role_of(path))), None)


def _walk(root: Path) -> Iterator[PurePosixPath]:
    for folder, subfolders, names in os.walk(root, followlinks=True):
        here = PurePosixPath(os.path.relpath(folder, root))
        real = Path(folder).resolve()
        subfolders[:] = [
            name
            for name in subfolders
            # A link to a folder above would lead round in circles.
            if not is_litter(name)
            and len(here.parts) < limits.MAX_FOLDER_DEPTH
            and not real.is_relative_to(os.path.realpath(real / name))
        ]
        yield from (here / name for name in names if not is_litter(name))

"""The uploaded files that wait in the storage for a worker."""

import hashlib
import re
import uuid
from contextlib import suppress
from pathlib import Path

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import connection

from evalhub.benchmarks.models import Job

_FOLDER = "uploads"
# The home or the bucket may have had a folder of that name before, with somebody's files in it.
_OWN_NAME = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")


def keep(content: File) -> str:
    """Hold `import_lock.at_work` until a job names the file. One that filled the disk is removed at once."""
    name = f"{_FOLDER}/{uuid.uuid4()}{_own_suffix()}"
    try:
        return default_storage.save(name, content)
    except BaseException:
        default_storage.delete(name)
        raise


def delete_own(job: Job) -> None:
    for name in _names_in(job):
        default_storage.delete(name)


def delete_unneeded() -> None:
    """A failed baseline can be tried again, so its files stay. Those of a failed import may be gigabytes, and go."""
    with suppress(FileNotFoundError):
        stored = {f"{_FOLDER}/{name}" for name in default_storage.listdir(_FOLDER)[1] if _is_own(name)}
        imports = Job.objects.unfinished().filter(action="import")
        baselines = Job.objects.filter(action="baseline").exclude(state=Job.State.DONE)
        for name in stored and stored.difference(*map(_names_in, imports | baselines)):
            default_storage.delete(name)


def _is_own(name: str) -> bool:
    return bool(_OWN_NAME.match(name)) and Path(name).suffix in ("", _own_suffix())


def _own_suffix() -> str:
    """A command that lacks the site's DATABASE_URL shares its storage, and must not take its files for debris."""
    return f".{hashlib.sha256(Path(connection.settings_dict['NAME']).name.encode()).hexdigest()[:8]}"


def _names_in(job: Job) -> list[str]:
    files = job.params["files"]
    return [kept["stored"] for kept in files] if job.action == "import" else [name for _, name in files.values()]

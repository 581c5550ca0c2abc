"""A backup or a restore that is stopped or killed leaves no debris."""

import json
import os
import signal
from functools import partial
from importlib import import_module

import pytest

from evalhub.upkeep.whole_files import written_whole
from tests.fixtures.command import evalhub, run_forked
from tests.fixtures.files import write_folder
from tests.fixtures.media import media_set
from tests.fixtures.server import Installation

pytestmark = pytest.mark.only_on("sqlite")


def evalhub_until(module, function, number, has_nameless_files, arguments):
    """The command, which gets the signal `number` when it comes to `function`."""
    import django

    os.environ["DJANGO_SETTINGS_MODULE"] = "evalhub.settings"
    django.setup()
    setattr(import_module(f"evalhub.upkeep.{module}"), function, lambda *_: signal.raise_signal(number))
    if not has_nameless_files:
        vars(os).pop("O_TMPFILE", None)
    evalhub(arguments)


def interrupt(installation, place, number, *arguments, has_nameless_files=True):
    program = partial(evalhub_until, *place.split("."), number, has_nameless_files)
    done = run_forked(program, list(map(str, arguments)), env=installation.env, cwd=installation.cwd)
    assert done.returncode == (-number if number == signal.SIGKILL else 1), done.stderr
    assert "Traceback" not in done.stderr


def names_in(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*"))


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """An installation with media, and its backup."""
    folder = tmp_path_factory.mktemp("source")
    installation = Installation(folder / "home")
    installation.run("import", write_folder(folder / "files", media_set()), "--task", "speech")
    installation.run("backup", folder / "site.zip")
    return installation, folder / "site.zip"


@pytest.mark.skipif(not hasattr(os, "O_TMPFILE"), reason="needs Linux's files without a name")
def test_a_killed_backup_leaves_nothing_and_spares_the_earlier_one(source, tmp_path):
    installation, backup = source
    write_folder(tmp_path, {"site.zip": backup.read_bytes()})
    interrupt(installation, "backup._add_table", signal.SIGKILL, "backup", tmp_path / "site.zip")
    assert names_in(tmp_path) == ["site.zip"]
    assert (tmp_path / "site.zip").read_bytes() == backup.read_bytes()


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_a_named_part_goes_with_its_backup_or_else_with_the_next(source, tmp_path, number):
    interrupt(source[0], "backup._add_table", number, "backup", tmp_path / "monday.zip", has_nameless_files=False)
    assert len(names_in(tmp_path)) == (number == signal.SIGKILL)
    with written_whole(tmp_path / "tuesday.zip"):
        assert "tuesday.zip" not in names_in(tmp_path)
    assert names_in(tmp_path) == ["tuesday.zip"]


def test_a_backup_leaves_the_file_of_another_that_is_running(tmp_path, monkeypatch):
    monkeypatch.delattr(os, "O_TMPFILE", raising=False)
    with written_whole(tmp_path / "first.zip") as first, written_whole(tmp_path / "second.zip"):
        first.write(b"whole")
    assert names_in(tmp_path) == ["first.zip", "second.zip"]
    assert (tmp_path / "first.zip").read_bytes() == b"whole"


@pytest.mark.exhaustive
def test_a_stopped_restore_takes_back_its_media_and_no_others(source, installation):
    write_folder(installation.home / "media", {"sets/theirs.txt": "kept"})
    interrupt(installation, "restore._restore_table", signal.SIGTERM, "restore", source[1])
    assert names_in(installation.home / "media") == ["sets", "sets/theirs.txt"]


def test_the_next_command_takes_back_the_media_of_a_killed_restore(source, installation):
    interrupt(installation, "restore._restore_table", signal.SIGKILL, "restore", source[1])
    assert names_in(installation.home / "media") == names_in(source[0].home / "media")
    installation.run("user", "lead")
    assert names_in(installation.home / "media") == []
    assert not list(installation.home.glob("unfinished*"))


def test_media_that_stored_rows_need_are_never_taken_back(source):
    """This is the state after a kill between a restore's commit and its next step."""
    installation, _ = source
    media = installation.home / "media"
    before = names_in(media)
    files = [name for name in before if (media / name).is_file()]
    (installation.home / "unfinished-restore.json").write_text(json.dumps(files))
    installation.run("user", "lead")
    assert names_in(media) == before

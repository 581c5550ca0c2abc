"""What a backup makes of files that are growing, absent or damaged. `test_backup.py` runs the commands."""

import json
from contextlib import nullcontext
from zipfile import ZipFile

import pytest
from django.core.files.storage import FileSystemStorage, default_storage

from evalhub.upkeep import backup
from evalhub.upkeep.restore import _restore_files, restore_backup
from scoring import InputError
from tests.fixtures.media import media_set


@pytest.fixture(autouse=True)
def within_the_tests_transaction(monkeypatch, settings, tmp_path):
    settings.HOME_DIR = tmp_path
    monkeypatch.setattr(backup, "_snapshot", nullcontext)
    settings.STORAGES = {**settings.STORAGES, "default": {"BACKEND": "django.core.files.storage.InMemoryStorage"}}


def test_a_file_that_was_half_written_when_the_backup_began_comes_back_whole(db, tmp_path, monkeypatch):
    media = tmp_path / "media"
    media.mkdir()
    (media / "clip.wav").write_bytes(b"first half")

    def finish_the_file_first(using):
        (media / "clip.wav").write_bytes(b"first half, second half")
        return nullcontext()

    monkeypatch.setattr(backup, "_snapshot", finish_the_file_first)
    contents = backup.write_backup(tmp_path / "site.zip", using="default", storage=FileSystemStorage(media))
    with ZipFile(tmp_path / "site.zip") as archive:
        assert contents.files == _restore_files(archive) == 1
    assert default_storage.open("clip.wav").read() == b"first half, second half"


def test_a_backup_that_does_not_find_the_media_says_so(store, tmp_path, caplog):
    store(media_set(), score=False)
    backup.write_backup(tmp_path / "site.zip", using="default", storage=default_storage)
    assert "incomplete" not in caplog.text
    backup.write_backup(tmp_path / "site.zip", using="default", storage=FileSystemStorage(tmp_path / "elsewhere"))
    assert "This backup is incomplete" in caplog.text


def test_a_backup_with_one_changed_byte_is_refused_before_the_database_is_touched(tmp_path):
    """This test has no database, so any query would fail it."""
    path = tmp_path / "site.zip"
    with ZipFile(path, "w") as archive:
        archive.writestr(backup.MANIFEST, json.dumps({"format": backup.FORMAT, "migrations": []}))
        archive.writestr("tables/benchmarks_task.jsonl", '["created_at"]\n["2026-01-01"]\n')
    path.write_bytes(path.read_bytes().replace(b"2026-01-01", b"2026-91-01"))
    with pytest.raises(InputError, match=r"damaged: tables/benchmarks_task\.jsonl does not match"):
        restore_backup(path)

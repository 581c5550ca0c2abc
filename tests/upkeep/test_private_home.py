"""No other user of the machine can read what an installation stores."""

import lzma
import os
import stat
from pathlib import Path

import pytest

from evalhub.home import prepare_home
from tests.fixtures.files import write_folder
from tests.fixtures.media import media_set
from tests.fixtures.server import Installation

STORED = Path(__file__).parents[1] / "upgrades" / "stored" / "0.1.0"


@pytest.fixture(autouse=True)
def open_umask():
    before = os.umask(0)
    yield
    os.umask(before)


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("EVALHUB_HOME", str(tmp_path / "home"))
    return write_folder(tmp_path / "home", {"evalhub.sqlite3": "", "media/sets/1/clip.wav": "sound"})


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def open_to_others(home):
    paths = [home, *home.rglob("*")]
    return [str(path.relative_to(home)) for path in paths if mode(path) & 0o077 and path.name != "serve.log"]


def test_an_existing_home_is_closed_with_all_that_it_holds(home):
    write_folder(home, {"backups/before-upgrade.sqlite3": "", "unfinished/answers.jsonl": ""})
    assert len(open_to_others(home)) == 10
    prepare_home()
    assert open_to_others(home) == []


def test_a_later_start_does_not_go_through_the_media_again(home, monkeypatch):
    prepare_home()
    entered, iterdir = [], Path.iterdir
    monkeypatch.setattr(Path, "iterdir", lambda path: entered.append(path) or iterdir(path))
    prepare_home()
    assert entered == [home]


def test_what_is_linked_from_outside_keeps_its_permissions(home, tmp_path):
    outside = write_folder(tmp_path / "outside", {"a.txt": "a", "b.txt": "b"})
    (home / "folder").symlink_to(outside)
    (home / "media/soft").symlink_to(outside / "a.txt")
    (home / "media/hard").hardlink_to(outside / "b.txt")
    (home / "dangling").symlink_to(tmp_path / "nothing")
    prepare_home()
    assert [mode(path) for path in (outside, outside / "a.txt", outside / "b.txt")] == [0o777, 0o666, 0o666]


def test_in_a_folder_that_all_users_share_only_our_own_files_are_closed(home):
    home.chmod(0o1777)
    (home / "theirs.txt").touch()
    prepare_home()
    assert open_to_others(home) == [".", "theirs.txt"]


def test_the_users_own_files_keep_their_permissions(home):
    write_folder(home, {"notes.txt": "mine", "site/index.html": "for all"})
    prepare_home()
    assert sorted(open_to_others(home)) == [".", "notes.txt", "site", "site/index.html"]


def test_a_stray_file_does_not_keep_the_home_open(home):
    write_folder(home, {"dump.sql": "references"})
    prepare_home()
    assert open_to_others(home) == ["dump.sql"]


def test_a_new_home_and_its_backup_are_private_but_an_export_is_not(tmp_path):
    installation = Installation(tmp_path / "home", on_postgres=False, migrated=False)
    installation.run("import", write_folder(tmp_path / "files", media_set()), "--task", "pictures")
    assert any(path.is_file() for path in installation.home.glob("media/**/*"))
    assert open_to_others(installation.home) == []

    installation.run("backup", tmp_path / "site.zip")
    installation.run("export", "--task", "pictures", "--output", tmp_path / "export")
    assert (mode(tmp_path / "site.zip"), mode(tmp_path / "export")) == (0o600, 0o666)


def test_an_upgraded_site_keeps_its_copy_and_its_write_ahead_log_private(home):
    (home / "evalhub.sqlite3").write_bytes(lzma.decompress((STORED / "database.sqlite3.xz").read_bytes()))
    write_folder(home / "backups", {"before-upgrade-killed.part": "half a copy"})
    with Installation(home, on_postgres=False).serve("--no-workers"):
        assert (home / "evalhub.sqlite3-wal").exists()
        assert [copy.suffix for copy in home.glob("backups/*")] == [".sqlite3"]
        assert open_to_others(home) == []

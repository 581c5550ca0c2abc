"""The index of a zip is bounded by what it holds, whatever the zip claims."""

import gc
import struct
import zipfile
from io import BytesIO

import psutil
import pytest

from scoring.errors import InputError
from scoring.formats import limits
from scoring.formats.zips import list_members


def zip_of(names, content=b""):
    stream = BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name in names:
            archive.writestr(name, content)
    return stream.getvalue()


@pytest.fixture(autouse=True)
def ten_files_at_most(monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILES", 10)


def test_each_file_may_have_a_folder_of_its_own():
    names = [name for number in range(10) for name in (f"{number}/", f"{number}/a.txt")]

    assert len(list(list_members("set.zip", BytesIO(zip_of(names))))) == 10


def test_a_zip_that_understates_its_entries_is_refused():
    content = bytearray(zip_of(map(str, range(21))))
    # The two counts of entries start 14 bytes before the end of a zip that has no comment.
    struct.pack_into("<2H", content, len(content) - 14, 1, 1)

    with pytest.raises(InputError, match="lists more than 10 files"):
        list_members("set.zip", BytesIO(content))


def test_a_zip_of_very_long_paths_is_refused():
    with pytest.raises(InputError, match="very long paths"):
        list_members("set.zip", BytesIO(zip_of(["a" * 5000])))


def test_the_bounds_on_the_index_do_not_apply_to_members():
    content = b"PK\x01\x02" * 5000

    (member,) = list_members("set.zip", BytesIO(zip_of(["inner.bin"], content)))

    assert member.read() == content


def test_a_zip_on_disk_is_open_for_as_long_as_a_member_is_kept(tmp_path):
    path = tmp_path / "set.zip"
    path.write_bytes(zip_of(["a.txt"], b"text"))

    (member,) = list_members("set.zip", path)
    gc.collect()
    assert member.read() == b"text"

    del member
    gc.collect()
    assert str(path) not in [file.path for file in psutil.Process().open_files()]

"""A file past a limit is refused before it is loaded. The limits are lowered here; `test_limits` has the real ones."""

import gzip
import io
import json
import random

import pyarrow
import pyarrow.parquet
import pytest

from scoring.errors import InputError
from scoring.formats import files, limits
from scoring.formats.files import InputFile
from scoring.formats.json_limits import read_json_text
from scoring.formats.rows import read_table
from scoring.formats.table_files import parquet
from tests.fixtures.samples import SAMPLES

MOST = 300


@pytest.fixture
def loaded(monkeypatch):
    """The sizes of the files that were loaded whole."""
    for name in ("MAX_LINES", "MAX_LINE_CHARACTERS", "MAX_ROW_CHARACTERS", "MAX_JSON_TEXT_CHARACTERS"):
        monkeypatch.setattr(limits, name, MOST if name == "MAX_LINES" else 5 * MOST)
    monkeypatch.setattr(files, "_CHUNK_BYTES", 1024)
    sizes, content = [0], InputFile.content
    monkeypatch.setattr(InputFile, "content", lambda file: sizes.append(file.unpacked_size) or content(file))
    return sizes


@pytest.mark.parametrize("name", sorted(SAMPLES.keys() - {"configuration", "tmx"}))
def test_every_format_refuses_an_endless_line_unloaded(name, loaded):
    with pytest.raises(InputError, match="the limit"):
        SAMPLES[name].datasets(SAMPLES[name].text + "a" * 100 * MOST)

    assert max(loaded) < 100 * MOST


ROW = {"reference": "a", "prediction": "b"}
TOO_MANY_ROWS = {
    "lines": "\n".join([json.dumps(ROW)] * (MOST + 2)),
    "lines that end in CR": "\r".join([json.dumps(ROW)] * (MOST + 1)),
    "one list": json.dumps([ROW] * (MOST + 1)),
    "a list of texts": json.dumps(["a"] * (MOST + 1)),
    "a list under a key": json.dumps({"data": [ROW] * (MOST + 1)}),
    "parallel lists": json.dumps({key: [value] * (MOST + 1) for key, value in ROW.items()}),
    "by id": json.dumps(dict.fromkeys(range(MOST + 1), ROW)),
}


@pytest.mark.parametrize("shape", TOO_MANY_ROWS)
@pytest.mark.parametrize(("name", "pack"), [("t.json", bytes), ("t.jsonl.gz", gzip.compress)])
def test_json_with_too_many_rows_is_refused_unloaded(shape, name, pack, loaded):
    file = InputFile.from_bytes(name, pack(TOO_MANY_ROWS[shape].encode()))

    with pytest.raises(InputError, match=f"{name}: has more than {MOST} (rows|lines)"):
        read_table(file, "", len)

    assert loaded == [0]


@pytest.mark.parametrize("seed", range(20))
def test_json_is_measured_exactly_whatever_its_texts_hold_and_wherever_it_is_cut(seed, loaded, monkeypatch):
    rng = random.Random(seed)
    monkeypatch.setattr(files, "_CHUNK_BYTES", rng.randint(50, 400))

    def table(rows):
        texts = ["".join(rng.choices('\\\\""[]{},é\n', k=rng.randrange(9))) for _ in range(rows)]
        value = rng.choice([texts, [{"a": [text, 1]} for text in texts], {"a": texts, "b": texts}])
        return json.dumps(value, ensure_ascii=rng.random() < 0.5, indent=rng.choice([None, 1]))

    within = table(MOST)
    assert read_json_text(InputFile.from_bytes("t.json", within.encode()), "") == within
    with pytest.raises(InputError, match="rows or entries"):
        read_json_text(InputFile.from_bytes("t.json", table(MOST + 1).encode()), "")


def test_a_log_with_media_may_hold_a_longer_text(loaded):
    text = json.dumps({"image": "a" * 100 * MOST})

    assert read_json_text(InputFile.from_bytes("log.json", text.encode()), "", holds_media=True) == text


@pytest.mark.parametrize(
    ("texts", "cause"), [(["a"] * (MOST + 1), "more than 300 rows"), (["a" * 5000] * MOST, "larger than 1 MB")]
)
def test_parquet_is_refused_before_any_row_is_kept(texts, cause, loaded, monkeypatch, tmp_path):
    monkeypatch.setattr(limits, "MAX_TEXT_FILE_BYTES", 2**20)
    monkeypatch.setattr(parquet, "Row", pytest.fail)
    monkeypatch.setattr(parquet, "_BATCH_ROWS", 10)
    pyarrow.parquet.write_table(pyarrow.table({"reference": texts}), tmp_path / "t.parquet")

    with pytest.raises(InputError, match=cause):
        read_table(InputFile.from_path(tmp_path / "t.parquet"), "", len)

    assert loaded == [0]


def test_a_pipe_that_never_ends_is_refused(monkeypatch):
    class Endless(io.RawIOBase):
        def read(self, size):
            return b"a" * size

    monkeypatch.setattr(limits, "MAX_TEXT_FILE_BYTES", 2 * 2**20)

    with pytest.raises(InputError, match="input: is larger than 2 MB"):
        InputFile.from_pipe("input", Endless())

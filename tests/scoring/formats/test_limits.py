"""Past a stated limit the refusal comes within a cap on memory and processor time, and no line within it is slow."""

import struct
import subprocess
import sys
import zipfile

import pytest

from scoring.errors import InputError
from scoring.formats import limits
from scoring.formats.files import InputFile, Tree
from scoring.formats.inputs import ReadOptions
from tests.fixtures.files import flat_set, lines, tree
from tests.fixtures.reading import read_tree
from tests.fixtures.samples import SAMPLES

MB = 2**20
# On top of what the process has used for loading its modules.
CAP = """
import resource, sys, psutil
from scoring import registry
def cap(megabytes=150, seconds=20):
    registry.kinds()
    resource.setrlimit(resource.RLIMIT_AS, (psutil.Process().memory_info().vms + megabytes * 2**20,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (int(sum(psutil.Process().cpu_times()[:2])) + seconds,) * 2)
"""
READ = """
from pathlib import Path
from scoring.errors import InputError
from scoring.formats.files import Tree
from scoring.formats.inputs import ReadOptions
from tests.fixtures.reading import read_tree
cap()
for path in sys.argv[1:]:
    try:
        read_tree(Tree.from_path(Path(path)), ReadOptions())
        print("read")
    except InputError as error:
        print(error)
"""

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a cap on memory")


def capped(script, *arguments):
    done = subprocess.run([sys.executable, "-c", CAP + script, *arguments], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-300:] + done.stderr[-2000:]
    return done.stdout.splitlines()


def swollen(path, name, filler, megabytes):
    """A small zip of a sample whose file goes on with `filler`."""
    sample = SAMPLES[name]
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for other, text in sample.others.items():
            archive.writestr(other, text)
        with archive.open(sample.path, "w") as member:
            member.write(sample.text.encode())
            for _ in range(megabytes):
                member.write(filler * MB)
    return path


def test_swollen_files_are_refused_under_the_cap(tmp_path):
    cases = {
        ("outputs", b"a", 100): "pred_ours.txt, line 4: is longer than 200,000 characters",
        ("outputs", b"\n", 100): "pred_ours.txt: has more than 5,000,000 lines",
        ("csv", b",", 100): "ours.csv, line 5: is longer than 10,000,000 characters",
        ("jsonl", b"\n", 100): "ours.jsonl: has more than 5,000,000 lines",
        ("json", b"[", 21): "ours.json: has more than 20,000,000 lists and objects",
        ("jsonl", b"a", 100): "ours.jsonl: has a value longer than 50,000,000 characters",
        ("configuration", b" ", 100): "__cfg__.json: is larger than 1 MB",
        ("tabbed", b"\t", 100): "tabbed.txt, line 3: is longer than 10,000,000 characters",
        ("spelling", b"a", 100): "ours.txt, line 3: is longer than 10,000,000 characters",
        ("run", b"a", 100): "ours.run, line 4: is longer than 200,000 characters",
        ("events", b"\n", 100): "log.csv: has more than 5,000,000 lines",
        ("references", b"a", 501): "ref_A.txt: is larger than 500 MB",
    }

    refusals = capped(READ, *(swollen(tmp_path / f"{at}.zip", *case) for at, case in enumerate(cases)))

    for refusal, expected in zip(refusals, cases.values(), strict=True):
        assert expected in refusal


def test_a_zip_of_too_many_files_is_refused_before_its_index_is_loaded(tmp_path):
    entry = b"PK\1\2" + bytes(24) + b"\1\0" + bytes(16) + b"a"
    count = 2 * limits.MAX_FILES + 1
    size = count * len(entry)
    ends = (
        struct.pack("<4sQ2H2L4Q", b"PK\6\6", 44, 45, 45, 0, 0, count, count, size, 0),
        struct.pack("<4sLQL", b"PK\6\7", 0, size, 1),
        b"PK\5\6" + bytes(4) + b"\xff" * 12 + bytes(2),
    )
    (tmp_path / "many.zip").write_bytes(entry * count + b"".join(ends))

    assert "many.zip: lists more than 500,000 files" in capped(READ, tmp_path / "many.zip")[0]


@pytest.mark.parametrize("suffix", [".txt", ".csv", ".jsonl"])
def test_too_much_text_in_all_is_refused_unread(suffix):
    files = [(f"{at}{suffix}", InputFile(f"{at}{suffix}", 450 * MB, pytest.fail)) for at in range(5)]

    with pytest.raises(InputError, match="more than 2 GB of text"):
        Tree.of("upload", files)


def test_what_is_just_within_the_limits_is_read():
    name, line = "n" * limits.MAX_NAME_CHARACTERS, "é" * limits.MAX_LINE_CHARACTERS
    folder = "d/" * limits.MAX_FOLDER_DEPTH
    files = {f"{folder}{stem}.txt": lines([line] * 30).replace("\n", "\r\n") for stem in ("ref_A", f"pred_{name}")}

    (dataset,) = read_tree(tree(files), ReadOptions())

    assert (dataset.systems[0].name, dataset.systems[0].outputs[29].text) == (name, line)


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (flat_set("d/" * 20 + "set"), "more than 20 folders deep"),
        (flat_set(**{"pred_" + "n" * 201: "abcd"}), "longer than 200 characters"),
        (flat_set(tag_topic=["n" * 201, "", "", ""]), "longer than 200 characters"),
        ({"ref_A.txt": "a\n" * 10_001, "tag_id.txt": lines(range(10_001))}, "10,001 different tags"),
    ],
    ids=["depth", "system", "tag", "tags"],
)
def test_what_is_just_past_them_is_refused(files, cause):
    with pytest.raises(InputError, match=cause):
        read_tree(tree(files), ReadOptions())


# Few different words give an aligner the most choices. The first, short line compiles the kernels.
SCORE = """
import random
from scoring.data import Example, Output
from scoring.formats.limits import MAX_LINE_CHARACTERS as LONGEST
from scoring.metric import Gold
pick = random.Random(0).choices
metrics = [each() for each in registry.metrics("generation").values() if not (each.neural or each.sends_text)]
def score(metric, reference, output):
    return metric.evaluate(Gold([Example(references=(reference,))]), [Output(output)])
for metric in metrics:
    score(metric, "a b c", "a c b")
cap(megabytes=500, seconds=60)
for metric in metrics:
    score(metric, *(" ".join(pick("ab", k=LONGEST // 2)) for _ in range(2)))
    print(metric.name)
"""


def test_every_text_metric_scores_the_longest_line_under_the_cap():
    assert {"bleu", "chrf", "ter", "meteor", "ribes", "wer"} <= set(capped(SCORE))

import json

import pytest

from scoring.errors import InputError
from scoring.evaluation.report import score_dataset
from scoring.formats.files import InputFile
from scoring.formats.inputs import ReadOptions
from scoring.text.formats.fairseq import is_log, read_logs

LOG = (
    "2024-01-01 10:00:00 | INFO | fairseq_cli.generate | loading model\n"
    "S-10\tbis morgen\nT-10\tsee you again tomorrow\nH-10\t-0.9\t\nD-10\t-0.9\t\nP-10\t-0.9\n"
    "S-2\tdie Fähre legt um neun ab .\nT-2\tThe ferry leaves at nine.\n"
    "H-2\t-0.2\tThe fer@@ ry leaves at nine .\nD-2\t-0.2\tThe ferry leaves at nine.\nP-2\t-0.2 -0.2\n"
    "H-2\t-0.7\tThe boat goes at nine .\nD-2\t-0.7\tThe boat goes at nine.\nP-2\t-0.7 -0.7\n"
    "Generate test with beam=2: BLEU4 = 51.34\n"
)


def read(*logs, **keywords):
    files = [InputFile.from_bytes(f"run{index}/test.log", log.encode()) for index, log in enumerate(logs)]
    return read_logs(files, ReadOptions(), **keywords)


def texts(system):
    return [output and output.text for output in system.outputs]


@pytest.mark.parametrize(
    "log",
    [
        LOG,
        "\ufeff" + LOG.replace("\n", "\r\n"),
        LOG.replace("\t\n", "\n"),
        LOG.replace("S-2\t", "\r 50%|█████     | 1/2 [00:01<00:01, wps=9]S-2\t"),
    ],
    ids=["clean", "windows", "trailing tabs trimmed", "progress bar"],
)
def test_a_log_gives_the_best_decoded_hypothesis_in_the_order_of_numeric_ids(log):
    dataset = read(log)

    assert [example.facts["id"] for example in dataset.examples] == [2, 10]
    assert [example.sources for example in dataset.examples] == [("die Fähre legt um neun ab .",), ("bis morgen",)]
    assert texts(dataset.systems[0]) == ["The ferry leaves at nine.", ""]
    assert score_dataset(dataset).scores["test"] == pytest.approx({"bleu": 51.341712, "chrf": 58.386603})


@pytest.mark.parametrize("split", ["the fer@@ ry le@@ aves@@", "▁the ▁fer ry ▁le aves"])
def test_subwords_are_joined_on_request_and_warned_of_otherwise(split):
    log = f"T-0\t{split}\nH-0\t-1\t{split}\n"

    joined, kept = read(log, remove_bpe=True), read(log)

    assert (joined.examples[0].references, texts(joined.systems[0])) == (("the ferry leaves",), ["the ferry leaves"])
    assert (joined.systems[0].warnings, texts(kept.systems[0])) == ([], [split])
    assert "subwords" in kept.systems[0].warnings[0]


def test_a_speech_log_has_no_sources():
    dataset = read("T-0\thello\nH-0\t-1\thallo\n")

    assert (dataset.source_names, dataset.examples[0].sources) == ((), ())


def test_logs_are_joined_by_id_and_a_repeated_name_is_numbered():
    dataset = read("T-1\tb\nH-1\t-1\tB\n", "T-1\tb\nH-1\t-1\tbe\nT-0\ta\nH-0\t-1\tA\n")

    assert {system.name: texts(system) for system in dataset.systems} == {"test": [None, "B"], "test.2": ["A", "be"]}
    assert "first H-0" in dataset.systems[0].warnings[0]


@pytest.mark.parametrize(
    ("logs", "message"),
    [
        (["just text\n"], "run0/test.log: has no H- or D- lines"),
        ([LOG + LOG], "line 17: repeats S-10 of line 2"),
        (["T-0\ta\nH-0\tno score\n"], "line 2: needs a score"),
        (["T-0\ta\nH-0\t-1\ta\n", "T-0\tb\nH-0\t-1\ta\n"], "run1/test.log, line 1: T-0 differs from that of run0"),
    ],
)
def test_a_bad_log_is_refused_with_its_line(logs, message):
    with pytest.raises(InputError, match=message):
        read(*logs)


def test_a_log_is_told_from_other_text():
    assert is_log(InputFile.from_bytes("a.txt", LOG.encode()))
    assert not is_log(InputFile.from_bytes("a.txt", b"D-1\nH-1 visas are rare.\n"))


def test_a_published_log_gets_the_standard_scores(shared_data):
    name = "fairseq/wmt14_fr_en.generate.log"
    expected = json.loads((shared_data / "text/expected.json").read_text())["sets"][name]["systems"]["H"]["refs:T"]

    report = score_dataset(read_logs([InputFile.from_path(shared_data / "text" / name)], ReadOptions()))

    assert report.scores["wmt14_fr_en.generate"] == pytest.approx({m: expected[m]["score"] for m in ("bleu", "chrf")})

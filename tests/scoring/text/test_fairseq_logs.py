import json

import pytest

from scoring.errors import InputError
from scoring.evaluation.datasets import score_dataset
from scoring.formats.files import InputFile, Tree
from scoring.formats.inputs import ReadOptions
from scoring.text.formats.fairseq import is_log, read_logs
from tests.fixtures.reading import read_files, read_tree

LOG = (
    "2024-01-01 10:00:00 | INFO | fairseq_cli.generate | loading model\n"
    "S-10\tbis morgen\nT-10\tsee you again tomorrow\nH-10\t-0.9\t\nD-10\t-0.9\t\nP-10\t-0.9\n"
    "S-2\tdie Fähre legt um neun ab .\nT-2\tThe ferry leaves at nine.\n"
    "H-2\t-0.2\tThe fer@@ ry leaves at nine .\nD-2\t-0.2\tThe ferry leaves at nine.\nP-2\t-0.2 -0.2\n"
    "H-2\t-0.7\tThe boat goes at nine .\nD-2\t-0.7\tThe boat goes at nine.\nP-2\t-0.7 -0.7\n"
    "Generate test with beam=2: BLEU4 = 51.34\n"
)
INTERACTIVE = "S-0\tdie Fäh@@ re\nW-0\t0.05\tseconds\nH-0\t-0.2\tthe fer@@ ry\nD-0\t-0.2\tthe fer@@ ry\nP-0\t-0.2\n"


def read(*logs, **keywords):
    files = [InputFile.from_bytes(f"run{index}/test.log", log.encode()) for index, log in enumerate(logs)]
    return read_logs(files, ReadOptions(), **keywords)


def file(name, text):
    return InputFile.from_bytes(name, text.encode())


def texts(system):
    return [output and output.text for output in system.outputs]


@pytest.mark.parametrize(
    "log",
    [
        LOG,
        "\ufeff" + LOG.replace("\n", "\r\n"),
        LOG.replace("\t\n", "\n"),
        LOG.replace("S-2\t", "\r 50%|█████     | 1/2 [00:01<00:01, wps=9]S-2\t"),
        LOG.replace("T-2\t", "\x1b[0mT-2\t"),
    ],
    ids=["clean", "windows", "trailing tabs trimmed", "progress bar", "colours"],
)
def test_a_log_gives_the_best_decoded_hypothesis_in_the_order_of_numeric_ids(log):
    dataset = read(log)

    assert [example.facts["id"] for example in dataset.examples] == [2, 10]
    assert [example.sources for example in dataset.examples] == [("die Fähre legt um neun ab .",), ("bis morgen",)]
    assert texts(dataset.systems[0]) == ["The ferry leaves at nine.", ""]
    assert score_dataset(dataset).scores["test"] == pytest.approx({"bleu": 51.341712, "chrf": 58.386603})


@pytest.mark.parametrize("split", ["the fer@@ ry le@@ aves@@", "▁the ▁fer ry ▁le aves"])
def test_subwords_are_joined_unless_the_notebook_keeps_them(split):
    log = f"T-0\t{split}\nH-0\t-1\t{split}\n"

    joined, kept = read(log), read(log, remove_bpe=False)

    assert (joined.examples[0].references, texts(joined.systems[0])) == (("the ferry leaves",), ["the ferry leaves"])
    assert (texts(kept.systems[0]), kept.settings.tokenize) == ([split], "none")


def test_a_stray_mark_in_plain_text_stays():
    dataset = read("T-0\ta\nH-0\t-1\tthe sign ▁ is low\nT-1\tb\nH-1\t-1\t@@ starts a hunk\n")

    assert texts(dataset.systems[0]) == ["the sign ▁ is low", "@@ starts a hunk"]


@pytest.mark.parametrize(
    ("reference", "output", "lang", "tokenize"),
    [
        ("Yes, we are leaving today, after lunch.", "Yes, we are leaving today.", "", "13a"),
        ("▁Yes , ▁we ▁are ▁leav ing ▁today , ▁Tom .", "▁Yes , ▁we ▁are ▁leav ing ▁today .", "", "13a"),
        ("Yes , we &apos;re lea@@ ving today , Tom .", "Yes , we &apos;re lea@@ ving today .", "en", "none"),
        ("▁我们 今天 下午 出发 。", "▁我们 今天 下午 离开 。", "", "zh"),
        ("我们 今天 下@@ 午 出发 。", "我们 今天 下@@ 午 离开 。", "zh", "zh"),
    ],
)
def test_the_tokeniser_suits_the_text_and_the_language(reference, output, lang, tokenize):
    log = file("a.log", f"T-0\t{reference}\nH-0\t-1\t{output}\nD-0\t-1\t{output}\n")

    report = score_dataset(read_files("", ReadOptions(lang=lang), predictions=[log]))

    assert f"tok:{tokenize}|" in report.signatures["bleu"]


def test_a_log_without_references_gives_no_score():
    with pytest.raises(InputError, match=r"has no T- lines.*--gold"):
        read_files("", ReadOptions(), predictions=[file("a.log", INTERACTIVE)])


@pytest.mark.parametrize(("gold", "output"), [("the ferry", "the ferry"), ("the fer@@ ry", "the fer@@ ry")])
def test_a_log_in_a_folder_is_split_as_the_references_are(gold, output):
    files = [file("ref_A.txt", gold), file("pred_x.txt", INTERACTIVE)]

    (dataset,) = read_tree(Tree.of("news", ((each.name, each) for each in files)), ReadOptions())

    assert {system.name: texts(system) for system in dataset.systems} == {"x": [output]}


def test_a_folder_is_searched_for_logs_of_any_name():
    (dataset,) = read_tree(Tree.of("news", [("gen.de-en", file("gen.de-en", LOG))]), ReadOptions())

    assert [system.name for system in dataset.systems] == ["gen"]


def test_a_log_of_another_test_set_is_refused():
    gold = file("test.en", "Our train leaves at nine.\nThe soup was too salty.\n")
    log = "T-0\tHe lost his keys again.\nH-0\t-1\tHe lost keys.\nT-1\tIs this shop open?\nH-1\t-1\tIs it open?\n"

    with pytest.raises(InputError, match="another test set"):
        read_files("", ReadOptions(), gold=[gold], predictions=[file("valid.log", log)])


def test_tokens_of_moses_are_not_scored_against_plain_references():
    log = file("a.log", "H-0\t-1\tIt &apos;s a well @-@ known ferry .\n")

    with pytest.raises(InputError, match="line 1: has outputs that are still tokenised"):
        read_files("", ReadOptions(), gold=[file("test.en", "It's a well-known ferry.")], predictions=[log])
    assert read_files("", ReadOptions(), gold=[file("test.en", "It is a ferry .")], predictions=[log]).systems


def test_a_sentence_without_a_reference_is_left_out():
    dataset = read("T-0\ta <<unk>>\nH-0\t-1\ta <unk>\nH-1\t-1\tb\n")

    assert [example.references for example in dataset.examples] == [("a <<unk>>",)]
    assert "first T-1" in dataset.warnings[0] and "<<unk>> for words in 1" in dataset.warnings[1]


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
    assert is_log(file("a.txt", LOG.replace("loading model\n", "loading model\n" + "..........\n" * 100_000)))
    assert not is_log(file("crashed.log", LOG.partition("S-10")[0]))
    assert not is_log(InputFile.from_bytes("a.txt", b"D-1\nH-1 visas are rare.\n"))


def test_a_published_log_gets_the_standard_scores(shared_data):
    name = "fairseq/wmt14_fr_en.generate.log"
    expected = json.loads((shared_data / "text/expected.json").read_text())["sets"][name]["systems"]["H"]["refs:T"]

    report = score_dataset(read_logs([InputFile.from_path(shared_data / "text" / name)], ReadOptions()))

    assert report.scores["wmt14_fr_en.generate"] == pytest.approx({m: expected[m]["score"] for m in ("bleu", "chrf")})

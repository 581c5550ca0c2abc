import json
import sys

import pytest

from evalhub.kinds.correction.tcb import baseline, evaluate
from scoring.baselines import get_baseline
from tests.fixtures.correction import benchmark, mixed_tree
from tests.fixtures.files import write_folder

WORDS = "the\t9\ntest\t5\ntext\t7\nLondon\t3\nboat\t1\n"


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """`run(command, ...)` is its standard output, or with `refused` its message."""
    monkeypatch.chdir(write_folder(tmp_path, {**mixed_tree(), "words.txt": WORDS}))

    def call(command, *arguments, refused=False):
        if not refused:
            command.main(list(map(str, arguments)))
            return capsys.readouterr().out
        with pytest.raises(SystemExit, match="2"):
            command.main(list(map(str, arguments)))
        return capsys.readouterr().err

    return call


def test_the_published_tables_are_printed_exactly(run, shared_data, monkeypatch):
    monkeypatch.chdir(shared_data / "correction")
    for table in json.loads((shared_data / "correction/expected.json").read_text())["tables"]:
        assert run(evaluate, *table["args"]).splitlines() == table["stdout"]


def test_the_first_of_the_best_is_highlighted_and_a_long_name_wraps(run, tmp_path, monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)
    write_folder(tmp_path, benchmark("seds/x", ["a"], ["1"], **{"n" * 50: ["1"], "b": ["1"]}))
    files = [f"seds/x/predictions/{name}.txt" for name in ("b", "n" * 50)]
    assert run(evaluate, "-b", "seds/x", "words.txt", "-f", *files, "--highlight").splitlines()[3:] == [
        f"| {'b':48} | \x1b[33m\x1b[1m100.00\x1b[0m | \x1b[33m\x1b[1m           100.00\x1b[0m |",
        f"| {'n' * 48} | 100.00 |            100.00 |",
        f"| {'nn':48} |        |                   |",
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("-b words.txt", "None of the benchmarks"),
        ("-b dev/wsc", "must lie in a folder that names its task"),
        ("-b dev/wsc/notes --disallow-subset", "short.txt: has 1 lines, not 4"),
        ("-b dev/wsc/notes dev/wsc/signs", "need --metric"),
        ("-b dev/wsc/notes dev/sec/notes -m MNED", "of one task"),
        ("-b dev/wsc/notes --sort MNED", "wsc has no metric 'MNED'"),
    ],
)
def test_bad_arguments_get_a_message(run, arguments, message):
    assert message in run(evaluate, *arguments.split(), refused=True)


@pytest.mark.parametrize(
    ("arguments", "text", "expected"),
    [
        ("wsc_dummy -n nfkc", " ﬁne \t day", "fine day"),
        ("sedw_dummy", "a b", "0 0"),
        ("sedw_dummy", "", ""),
        ("seds_dummy", "a b", "0"),
        ("sedw_ood", "the The test. ｔｅｓｔ", "0 1 1 0"),
        ("seds_ood", "the test", "0"),
        ("sec_ctd", '"Tezt" BOATT, don\'t x London', '"Text" BOAT, don\'t x London'),
        ("sec_norvig", "tset Tehh zzzzzz londn", "test The zzzzzz londn"),
        ("sedw_from_sec --corrector sec_norvig", "the tset zzzzzz", "0 1 0"),
        ("seds_from_sec", "the test", "0"),
        ("sec_aspell", "(recieve) the *boat", "(receive) the *boat"),
        ("sec_hunspell", "(recieve) the *boat", "(receive) the *boat"),
        ("wsc_wordsegment", "Th isis aTest,it is.", "This is a Test, it is."),
    ],
)
def test_baselines_on_a_line(run, arguments, text, expected):
    assert run(baseline, *arguments.split(), "-t", text, "--dictionary", "words.txt") == f"{expected}\n"


def test_detection_from_a_prediction_file(run, tmp_path):
    corrected = "dev/sec/notes/predictions/ours.txt"
    run(baseline, "sedw_from_sec", "-f", "dev/sec/notes/corrupt.txt", "--predictions", corrected, "-o", "flags")
    assert (tmp_path / "flags").read_text() == "0 1 0\n0 0 0\n1 0 0\n"


@pytest.mark.parametrize(
    ("name", "folder", "system"),
    [
        ("sec_ctd", "sec/neuspell.bea322", "ctd"),
        ("sec_norvig", "sec/neuspell.bea322", "norvig"),
        ("sedw_ood", "sedw/neuspell.jfleg", "ood"),
        ("seds_ood", "seds/neuspell.jfleg", "ood"),
    ],
)
def test_dictionary_baselines_give_the_recorded_predictions(run, shared_data, name, folder, system):
    data = shared_data / "correction"
    source, words = data / "benchmarks/test" / folder / "corrupt.txt", data / "dictionaries/en_100k.txt"
    recorded = (source.parent / f"predictions/{system}.txt").read_text()
    assert run(baseline, name, "-f", source, "--dictionary", words) == recorded


def test_jamspell_trained_on_wikipedia_reaches_the_recorded_score(run, shared_data):
    root = shared_data / "correction/benchmarks/test"
    folder, text = root / "sec/neuspell.bea322", root / "wsc/Wiki/correct.txt"
    run(baseline, "sec_jamspell", "--train", text, "-f", folder / "corrupt.txt", "-o", "jam.txt")
    assert run(evaluate, "-b", folder, "-f", "jam.txt").splitlines()[-1].split("|")[2].strip() == "27.93"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("sec_ctd", "needs --dictionary"),
        ("seds_from_sec", "sec_ctd needs --dictionary"),
        ("sedw_ood --dictionary dev/sec/notes/corrupt.txt", "line 1: must be a word, a tab"),
        ("sec_jamspell --model words.txt", "JamSpell stopped: the model does not load"),
        ("sec_neuspell_bert --model dev", "has no pytorch_model.bin or model.pth.tar and no vocab.pkl"),
        ("sec_dummy --model dev", "has no option 'model'"),
    ],
)
def test_a_baseline_says_what_it_lacks(run, arguments, message):
    assert message in run(baseline, *arguments.split(), "-t", "a", refused=True)


def test_a_missing_program_says_how_to_install_it(run, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setitem(sys.modules, "jamspell", None)
    assert "apt-get install aspell aspell-en" in run(baseline, "sec_aspell", "-t", "a", refused=True)
    assert "pip install --no-build-isolation jamspell" in get_baseline("sec_jamspell").missing()

import json
from pathlib import Path

import pytest
from click.testing import CliRunner
from sacrebleu import BLEU

from evalhub.cli import main
from scoring.baselines import get_baseline, with_options
from scoring.data import Example
from scoring.formats.files import InputFile
from scoring.text.formats.tmx import read_memory
from tests.fixtures.files import lines, write_folder
from tests.fixtures.tmx import tmx, unit

PLUGIN = """
from scoring.adaptation.translators import Translator

class Counting(Translator):
    name = label = "counting"
    seen = ()

    def adapt(self, memory):
        self.seen = [source for source, _ in memory.pairs]

    def translate(self, sources):
        return (f"{len(self.seen)}\\n{source in self.seen}" for source in sources)
"""


def memory(count):
    return {
        "m.en": lines(f"Close the window number {number} now." for number in range(count)),
        "m.de": lines(f"Schließen Sie jetzt das Fenster Nummer {number}." for number in range(count)),
    }


def read_lines(path):
    return Path(path).read_text().splitlines()


def pairs_in(folder):
    return list(zip(read_lines(f"{folder}/segments.en"), read_lines(f"{folder}/segments.de"), strict=True))


def sacrebleu_entry(outputs, references, **options):
    bleu = BLEU(**options).corpus_score(outputs, [references])
    return {"test": [bleu.score, bleu.prec_str]}


@pytest.fixture
def run(tmp_path, monkeypatch):
    """`run("ARGUMENTS", files)` in a folder of those files."""
    monkeypatch.chdir(tmp_path)

    def invoke(arguments, files=None, status=0):
        write_folder(tmp_path, files or {})
        result = CliRunner().invoke(main, arguments.split(), catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return invoke


@pytest.mark.parametrize(("count", "proportion", "train"), [(10, 0.7, 7), (5, 0.5, 3), (90, 0.35, 32), (10, 0.74, 7)])
def test_a_split_rounds_half_up_and_keeps_every_pair_once(run, count, proportion, train):
    files = memory(count)
    run(f"split m.en m.de -p {proportion} -o out", files)
    first, second = pairs_in("out/splits/train"), pairs_in("out/splits/test")
    given = list(zip(files["m.en"].splitlines(), files["m.de"].splitlines(), strict=True))
    assert len(first) == train
    assert sorted(first + second) == sorted(given) and pairs_in("out") == given
    assert read_memory(InputFile.from_path(Path("out/splits/train/train.tmx"))).pairs == first
    assert json.loads(Path("out/meta_data.json").read_text())["count"] == count


def test_the_seed_alone_decides_the_split(run):
    for folder, seed in (("a", 1), ("b", 1), ("c", 2), ("a", 1)):
        run(f"split m.en m.de --seed {seed} -o {folder}", memory(30))
    assert pairs_in("a/splits/test") == pairs_in("b/splits/test") != pairs_in("c/splits/test")


def test_another_split_is_never_overwritten(run):
    run("split m.en m.de", memory(30))
    before = pairs_in("m-split/splits/test")
    assert "there already" in run("split m.en m.de --seed 5", status=2).stderr
    assert pairs_in("m-split/splits/test") == before


@pytest.mark.parametrize(("count", "warned"), [(1998, True), (2000, False)])
def test_a_test_set_under_a_thousand_is_warned_of(run, count, warned):
    warnings = run("split m.en m.de -p 0.5", memory(count)).stderr
    assert "999 sentences, fewer than 1,000" in warnings if warned else not warnings


def test_overlap_and_skipped_units_are_warned_of(run):
    units = [unit(en="Café", de="eins"), unit(en="Cafe\u0301", de="zwei"), unit(en="Alone")]
    warnings = run("split m.tmx -p 0.5", {"m.tmx": tmx(*units).encode("utf-16")}).stderr
    assert "1 of 1 test sources also occur" in warnings and "skipped 1 of 3 units" in warnings


def test_an_empty_side_is_skipped_without_shifting_the_rest(run):
    result = run("split m.en m.de -p 0.5", {"m.en": "\ufeffa\r\nb\r\nc\r\n", "m.de": "A\n\nC\n\n"})
    assert pairs_in("m-split") == [("a", "A"), ("c", "C")] and "first line 2" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("m.en m.de -p 70", "between 0 and 1"),
        ("m.en m.de -p nan", "between 0 and 1"),
        ("m.en m.de -p 0.99", "none of the 10 pairs for test"),
        ("m.en short.de", "has 1 line, but m.en has 10"),
        ("m.en m.en", "two different languages"),
        ("m.en m.txt", "Give --source-lang and --lang"),
        ("m.en m.de --lang ../de", "not a language code"),
        ("m.en", "two parallel files"),
        ("absent.tmx", "cannot be read"),
    ],
)
def test_a_bad_split_is_refused_and_writes_nothing(run, arguments, message):
    files = {**memory(10), "short.de": "x\n", "m.txt": memory(10)["m.de"]}
    assert message in run(f"split {arguments} -o out", files, status=2).stderr
    assert not Path("out").exists()


@pytest.mark.parametrize(
    ("source", "threshold", "expected"),
    [
        ("Save", "100", "Speichern"),
        ("abcdefgxyz", "70", "ten"),
        ("abcdefgxyz", "75", "abcdefgxyz"),
        ("请关闭这些窗口", "70", "Fenster"),
        ("", "0", ""),
    ],
)
def test_fuzzy_memory_takes_the_commonest_translation_of_the_nearest_source(source, threshold, expected):
    pairs = [("Save", "Sichern"), *[("Save", "Speichern")] * 2, ("abcdefghij", "ten"), ("请关闭这个窗口", "Fenster")]
    file = InputFile.from_bytes("m.tmx", tmx(*(unit(en=en, de=de) for en, de in pairs)).encode())
    translator = with_options(get_baseline("fuzzy-memory"), {"memory": file, "threshold": threshold}, local=False)
    assert [output.text for output in translator.run([Example((source,))]).outputs] == [expected]


def test_one_command_adapts_translates_and_scores_as_sacrebleu_does(run):
    run("split m.en m.de -o out", memory(60))
    table = run("adapt out --system fuzzy-memory --owner acme").stdout
    sources, references = map(list, zip(*pairs_in("out/splits/test"), strict=True))
    adapted = read_lines("out/splits/test/fuzzy-memory_adapted/translated.de")
    assert set(adapted) <= set(read_lines("out/splits/train/segments.de"))
    expected = {
        "fuzzy-memory_adapted": sacrebleu_entry(adapted, references),
        "fuzzy-memory_unadapted": sacrebleu_entry(sources, references),
    }
    assert json.loads(Path("out/evaluation.acme.json").read_text()) == {"bleu": expected}
    gain = expected["fuzzy-memory_adapted"]["test"][0] - expected["fuzzy-memory_unadapted"]["test"][0]
    assert f"Adapted minus unadapted: +{gain:.2f} (95% interval +" in table


def test_an_installed_translator_sees_train_only_and_only_when_adapted(run, tmp_path, monkeypatch):
    plugin = {
        "counting_plugin.py": PLUGIN,
        "counting-1.dist-info/METADATA": "Metadata-Version: 2.1\nName: counting\nVersion: 1\n",
        "counting-1.dist-info/entry_points.txt": "[evalhub.baselines]\ncounting = counting_plugin:Counting\n",
    }
    monkeypatch.syspath_prepend(write_folder(tmp_path / "site", plugin))
    run("split m.en m.de -o out", memory(10))
    run("adapt out --system counting")
    assert read_lines("out/splits/test/counting_adapted/translated.de") == ["7 False"] * 3
    assert read_lines("out/splits/test/counting_unadapted/translated.de") == ["0 False"] * 3


def test_a_file_takes_the_place_of_one_run(run):
    run("split m.en m.de -o out", memory(10))
    scores = json.loads(run("adapt out --system fuzzy-memory --unadapted out/splits/test/segments.de --json").stdout)
    assert scores["bleu"]["fuzzy-memory_unadapted"]["test"][1] == "100.0/100.0/100.0/100.0"
    assert scores["bleu"]["fuzzy-memory_adapted"]["test"][0] < 99


def test_the_shared_example_gives_its_evaluation_json(run, shared_data):
    case = json.loads((shared_data / "adaptation" / "expected.json").read_text())["bleu"]
    files = {
        "out/splits/test/segments.en": "a\nb\nc\n",
        "out/splits/test/segments.de": lines(case["references"]),
        "demo.de": lines(case["hypotheses"]),
    }
    assert case["signature"] in run("adapt out --pred demo.de --source-lang en --lang de --owner demo", files).stdout
    assert json.loads(Path("out/evaluation.demo.json").read_text()) == case["evaluation_json"]


@pytest.mark.parametrize(
    ("lang", "tokenize", "reference", "output"),
    [
        ("zh-CN", "zh", "请现在关闭这个窗口。", "请现在打开这个窗口。"),
        ("zt", "zh", "請現在關閉這個視窗。", "請現在打開這個視窗。"),
        ("ja", "ja-mecab", "今すぐこの窓を閉めてください。", "今すぐこの窓を開けてください。"),
        ("ko", "ko-mecab", "지금 이 창을 닫아 주세요.", "지금 이 문을 닫아 주세요."),
    ],
)
def test_the_target_language_picks_the_tokeniser(run, lang, tokenize, reference, output):
    run(f"split m.en m.{lang} -p 0.5 -o out", {"m.en": "a\nb\n", f"m.{lang}": lines([reference] * 2)})
    found = run("adapt out --adapted a.txt --unadapted u.txt --json", {"a.txt": output, "u.txt": "\n"})
    assert json.loads(found.stdout)["bleu"] == {
        "external_adapted": sacrebleu_entry([output], [reference], tokenize=tokenize),
        "external_unadapted": sacrebleu_entry([""], [reference], tokenize=tokenize),
    }


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("out", "Give --system (fuzzy-memory"),
        ("out --adapted m.de", "has 10 lines, but the set has 3"),
        ("out --system google-translate", "cannot adapt"),
        ("out --system absent", "no baseline named"),
        ("out --system fuzzy-memory --with threshold=7", "threshold takes"),
        ("out --system fuzzy-memory --with memory=m.tmx", "always the split's"),
        ("out --system fuzzy-memory --owner ../x", "cannot be part of a file's name"),
        (". --system fuzzy-memory", "has no meta_data.json"),
    ],
)
def test_a_bad_evaluation_is_refused_and_writes_nothing(run, arguments, message):
    run("split m.en m.de -o out", memory(10))
    before = set(Path().rglob("*"))
    assert message in run(f"adapt {arguments}", status=2).stderr
    assert set(Path().rglob("*")) == before

import gzip
import unicodedata

import pytest

from scoring.baselines import Context, get_baseline
from scoring.correction.lines import make_example
from scoring.errors import InputError
from scoring.evaluation.datasets import score_dataset
from scoring.formats.files import InputFile
from scoring.formats.inputs import ReadOptions
from tests.fixtures.correction import benchmark, mixed_tree
from tests.fixtures.files import tree
from tests.fixtures.reading import read_files, read_tree


def read(files, kind=""):
    return read_tree(tree(files), ReadOptions(), kind)


def scores(files):
    return {(each.kind, each.name): score_dataset(each).scores for each in read(files)}


def test_a_tree_gives_a_set_for_each_benchmark():
    assert sorted(scores(mixed_tree())) == [
        ("sec", "dev-notes"),
        ("seds", "dev-notes"),
        ("sedw", "dev-notes"),
        ("wsc", "dev-notes"),
        ("wsc", "dev-signs"),
    ]


@pytest.mark.parametrize(
    "save",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.removesuffix("\n"),
        lambda text: text.replace("\n", " \t\n"),
    ],
)
def test_files_as_people_save_them_score_the_same(save):
    assert scores({path: save(text) for path, text in mixed_tree().items()}) == scores(mixed_tree())


def test_a_shorter_file_is_scored_on_its_lines_and_says_so():
    dataset = read(mixed_tree(), "wsc")[0]
    report = score_dataset(dataset)
    assert (report.covered["short"], report.scores["short"]["micro_f1"]) == (1, 100)
    assert "short.txt: covers only the first 1 of 4 lines" in dataset.warnings[-1]


def test_only_the_prediction_is_lowercased_and_only_on_its_lines():
    files = benchmark("sec/x", ["a", "a", "a"], ["b", "B", "B"], ours=["B", "B", "B"])
    (dataset,) = read({**files, "sec/x/lowercase.txt": "1\n1\n0\n"})
    assert score_dataset(dataset).scores["ours"]["sequence_accuracy"] == pytest.approx(200 / 3)


def test_names_that_mean_something_in_other_layouts_are_systems_here():
    files = benchmark("wsc/x", ["ab"], ["a b"], **{"pred_1": ["ab"], "ref": ["ab"], "bpe.beam_5": ["ab"]})
    (dataset,) = read({**files, "wsc/x/predictions/README.md": "Ours."})
    assert [system.name for system in dataset.systems] == ["bpe.beam_5", "pred_1", "ref"]


@pytest.mark.parametrize(("gold", "kind"), [("a b c", "wsc"), ("ab d", "sec"), ("0 1", "sedw"), ("1", "seds")])
def test_a_benchmark_outside_a_task_folder_is_known_by_its_gold(gold, kind):
    (dataset,) = read(benchmark("mine", ["ab c"] * 10, [gold] * 10))
    assert (dataset.kind, dataset.warnings) == (kind, [])


@pytest.mark.parametrize(
    ("source", "gold", "kinds"),
    [
        ("ab c", ["a b c"], "wsc.*sec"),
        ("ab c", ["ab c"] * 10, "wsc.*sec"),
        ("ab c", ["a b c"] * 10 + ["a b d"], "wsc.*sec"),
        ("ab", ["0", "1"], "sedw.*seds"),
    ],
    ids=["few lines", "no errors", "one stray letter", "single words"],
)
def test_gold_that_fits_two_tasks_is_refused(source, gold, kinds):
    with pytest.raises(InputError, match=f"correct.txt: could be gold for .*--kind {kinds}"):
        read(benchmark("mine", [source] * len(gold), gold))


def one_by_one(kind, source, gold, output, name="ours.txt"):
    given = {"sources": ("corrupt.txt", source), "gold": ("correct.txt", gold), "predictions": (name, output)}
    files = {role: [InputFile.from_bytes(name, text.encode())] for role, (name, text) in given.items()}
    return read_files(kind, ReadOptions(), **files)


def test_a_benchmarks_files_are_not_taken_for_a_translation():
    with pytest.raises(InputError, match=r"correct.txt: could be .*--kind wsc.*--kind sec"):
        one_by_one("", "ab", "a b", "a b")


def test_a_file_given_alone_is_the_system_that_it_is_in_a_folder():
    assert one_by_one("wsc", "ab", "a b", "a b", "pred_1.txt").systems[0].name == "pred_1"


@pytest.mark.parametrize("kind", ["wsc", "sec"])
@pytest.mark.parametrize("word", ["sum\0", "caf\u00e9", "\ud55c\uae00"], ids=["nul", "accent", "hangul"])
def test_a_nul_is_a_character_and_the_unicode_form_makes_no_difference(kind, word):
    gold = f"the {word} is zero here\n"
    output = unicodedata.normalize("NFD", gold)

    report = score_dataset(one_by_one(kind, gold.replace("zero", "ze ro"), gold, output))

    assert (report.scores["ours"]["micro_f1"], report.scores["ours"]["sequence_accuracy"]) == (100, 100)


def test_a_speller_leaves_a_decomposed_word_alone_as_it_does_a_composed_one():
    files = {"dictionary": InputFile.from_bytes("words.txt", b"the\t9\ncage\t1\n")}
    examples = [make_example("sec", "thee cafe\u0301")]

    (output,) = get_baseline("sec_ctd", "sec", Context(files=files)).run(examples).outputs

    assert output.text == "the cafe\u0301"


def test_gzipped_files_make_the_same_sets():
    packed = {f"{path}.gz": gzip.compress(text.encode()) for path, text in mixed_tree().items()}
    assert scores(packed) == scores(mixed_tree())


def test_a_file_that_lacks_a_line_in_its_middle_is_no_partial_run():
    texts = ["the frist line", "anohter one", "and teh last of all"]
    with pytest.raises(InputError, match="line 2: is the correction of line 3"):
        read(benchmark("sec/x", texts, texts, ours=["the first line", "and the last of all"]))


def test_a_named_kind_overrules_the_gold():
    assert read(benchmark("mine", ["ab"], ["a b"]), "sec")[0].kind == "sec"


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (benchmark("wsc/x", ["a"] * 4, ["a"] * 4, s=["b", "a", "c", ""]), r"s.txt, line 1: differs .* lines 3, 4\.$"),
        (benchmark("wsc/x", ["a"], ["b"]), "correct.txt, line 1: differs"),
        (benchmark("sec/x", ["a"], ["a"], s=["a", "b"]), "has 2 lines, but the set has only 1"),
        (benchmark("sec/x", ["a"], ["a"], s=[]), "s.txt: is empty"),
        (benchmark("sec/x", ["a", "b"], ["a"]), "correct.txt: has 1 line"),
        (benchmark("sec/x", ["a"], ["a"], s=["a" * 20_001]), "line 1: is longer than 20,000"),
        (benchmark("sedw/x", ["a b", "c"], ["0 0", "0"], s=["0", "0 0"]), "line 1: must hold one 0 or 1 for each"),
        (benchmark("seds/x", ["a"], ["0"], s=["2"]), "line 1: must be a single 0 or 1"),
        ({"sec/x/corrupt.txt": "a\n"}, "has no correct.txt beside it"),
    ],
)
def test_bad_files_are_refused_by_line(files, message):
    with pytest.raises(InputError, match=message):
        read(files)


def test_flags_for_words_under_any_name_are_not_scored_as_a_translation():
    flags = InputFile.from_bytes("labels.txt", b"0 1\n0 0 1 0\n1 0 0\n")

    with pytest.raises(InputError, match="--kind sedw"):
        read_files("", ReadOptions(), gold=[flags], predictions=[flags])


def test_outputs_without_gold_are_refused_for_scoring():
    lines = InputFile.from_bytes("lines.txt", b"A tset.\n")

    with pytest.raises(InputError, match="has no gold to score against"):
        score_dataset(read_files("sec", ReadOptions(), sources=[lines], predictions=[lines]))


INPUTS = [
    "Teh ferry leaves at noon, or so.",
    "We bougth apples yesterday.",
    "Her talk was far too lnog.",
    "Nobody knwos why it rained.",
    "Bring yuor own umbrella along.",
]


def read_corrections(lines, name="ours.txt", inputs=INPUTS):
    source, outputs = (
        InputFile.from_bytes(own, "\n".join([*texts, ""]).encode())
        for own, texts in (("in.txt", inputs), (name, lines))
    )
    return read_files("sec", ReadOptions(), sources=[source], gold=[source], predictions=[outputs])


@pytest.mark.parametrize(
    ("lines", "name", "cause"),
    [
        ([f'{{"prediction": "{line}"}}' for line in INPUTS], "ours.jsonl", "has JSON objects"),
        ([f"{at}\t{line}" for at, line in enumerate(INPUTS)], "ours.txt", "has columns"),
        ([f'"{INPUTS[0]}"', *INPUTS[1:]], "ours.csv", "line 1: has its texts in quotes"),
        ([f"{line[:1]}@@ {line[1:]}" for line in INPUTS], "ours.txt", "has subwords"),
        (["1 0 0"] * 5, "ours.txt", "has flags"),
        ([*INPUTS[1:], ""], "ours.txt", "line 2: is the correction of line 3"),
        (["prediction", *INPUTS[:-1]], "ours.txt", "line 3: is the correction of line 2"),
    ],
)
def test_corrections_that_are_wrapped_or_out_of_step_are_refused(lines, name, cause):
    with pytest.raises(InputError, match=cause):
        read_corrections(lines, name)


def test_quotes_and_tabs_that_the_inputs_have_too_are_text():
    quoted = [f'"{at}\t{line}"' for at, line in enumerate(INPUTS)]

    assert [output.text for output in read_corrections(quoted, inputs=quoted).systems[0].outputs] == quoted

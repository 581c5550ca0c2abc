import itertools
import random

import jiwer
import pytest
from whisper_normalizer.english import EnglishTextNormalizer

from scoring import registry
from scoring.errors import InputError
from scoring.formats.files import Tree
from scoring.formats.inputs import ReadOptions
from scoring.text.alternatives import Lattice, parse
from tests.fixtures.reading import read_tree
from tests.scoring.speech.reading import counted, folder, scores


def trn(said, heard, **options):
    return folder({"ref.trn": f"{said} (A_01)\n", "pred_x.trn": f"{heard} (a_01)\n"}, **options)[0]


def edits(said, heard):
    counts = jiwer.process_words(said, heard)
    return counts.substitutions + counts.insertions + counts.deletions


@pytest.mark.parametrize(
    ("said", "heard", "wer"),
    [
        # These are the counts of sclite 2.10 with its defaults.
        ("a { x y / { z / @ } } b", "a b", 0),
        ("a {x/y} b", "A Y B", 0),
        ("a @ b and/or", "a b and/or", 0),
        ("a { x } b", "a x b", 0),
        ("a { x / } b", "a b", 100 / 3),
        ("a (uh) b", "a b", 100 / 3),
        ("a (uh) b", "a uh b", 100 / 3),
        ("a (uh) b", "a (uh) b", 0),
        ("{ yes / @ }", "", 0),
    ],
)
def test_without_a_normaliser_a_line_counts_as_in_sclite(said, heard, wer):
    assert scores(trn(said, heard, normalize="none")) == {"x": pytest.approx(wer)}


@pytest.mark.parametrize("times", [1, 200])
def test_alternatives_are_normalised_with_the_words_around_them(times):
    dataset = trn("TWENTY { ONE / TWO } { @ / OLD } CATS " * times, "22 old cats. " * times, normalize="english")

    assert scores(dataset) == scores(dataset, "cer") == {"x": 0}


@pytest.mark.parametrize("normalize", [str, EnglishTextNormalizer()], ids=["none", "english"])
def test_the_wording_that_is_found_is_as_close_as_the_best_of_all(normalize):
    chance, words = random.Random(1), ["cat", "dog", "sat", "uh", "can't"]

    def some(least, most):
        return " ".join(chance.choices(words, k=chance.randint(least, most)))

    for _ in range(30):
        parts = [[some(0, 2) for _ in range(chance.randint(1, 3))] for _ in range(5)]
        line = " ".join("{ " + " / ".join(text or "@" for text in texts) + " }" for texts in parts)
        heard = some(0, 8)

        found = Lattice(parse(line), lambda text: normalize(text).split()).closest(heard)

        every = {" ".join(" ".join(texts).split()) for texts in itertools.product(*parts)}
        assert found in every
        assert edits(normalize(found), normalize(heard)) == min(edits(normalize(t), normalize(heard)) for t in every)


def test_many_alternatives_inside_another_are_resolved():
    dataset = trn("{ nothing / " + "{ a / b } " * 40 + "} end", "b a " * 20 + "and")

    assert scores(dataset) == {"x": pytest.approx(100 / 41)}


def test_all_but_the_error_rates_see_the_first_wording():
    dataset = trn("the { fund's / fund } price { @ / now }", "the fund price now")
    (example,) = dataset.examples

    assert example.references == ("the fund's price",)
    assert counted(dataset, "The fund prize").reference == ["the", "fund", "price"]
    assert registry.get_kind("generation").without_gold(example).facts == {"id": "A_01"}


def test_each_ref_file_of_a_folder_takes_the_hyp_files_that_have_its_name():
    line = "good day (spk_001)\nbye now (spk_002)\n"
    files = dict.fromkeys(["dev.ref", "dev2.ref", "dev.a.hyp", "dev.b.hyp", "dev2.hyp"], line)

    assert {each.name: list(scores(each)) for each in folder(files)} == {"dev": ["dev.a", "dev.b"], "dev2": ["dev2"]}
    with pytest.raises(InputError, match=r"other\.hyp: lies beside several references"):
        folder(files | {"other.hyp": line})


@pytest.mark.parametrize(("normalize", "margin"), [("", 0.5), ("none", 0.05)])
def test_nists_sample_gets_the_score_of_sclite(shared_data, normalize, margin):
    sets = read_tree(Tree.from_path(shared_data / "llm/speech"), ReadOptions(normalize=normalize))

    assert scores(next(each for each in sets if each.name == "csrnab")) == {"csrnab": pytest.approx(12.0, abs=margin)}

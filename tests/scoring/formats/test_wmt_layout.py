"""The layout of WMT and mt-metrics-eval, as it is read."""

import json

import pytest
from click.testing import CliRunner

from evalhub.cli.score import score as score_command
from scoring.errors import InputError
from scoring.formats.files import InputFile, Tree
from scoring.formats.inputs import ReadOptions
from scoring.formats.reading import Handed, read
from scoring.formats.tokenizer_names import choose_tokenizer
from scoring.formats.zip_writer import zip_chunks
from tests.fixtures.files import tree
from tests.fixtures.wmt import LAYOUT, REFERENCE, below, block, sets_of


def scores_of(dataset):
    return {
        (system.name, score.name): score.whole or list(score.values)
        for system in dataset.systems
        for score in system.scores
    }


def test_a_pair_is_a_set_with_languages_documents_and_domains():
    (dataset,) = sets_of(LAYOUT)

    assert (dataset.name, dataset.source_lang, dataset.settings.lang) == ("en-de", "en", "de")
    assert [each.document for each in dataset.examples] == ["canary", "paper.1", "paper.1", "post 7"]
    assert [each.tags for each in dataset.examples] == [(), ("news",), ("news",), ("social",)]
    assert [system.name for system in dataset.systems] == ["Claude-3.5"]
    assert (dataset.reference_names, dataset.warnings) == (("refA",), [])


def test_files_as_windows_saves_them_in_a_zip_with_a_top_folder():
    saved = {path: "\ufeff" + text.replace("\n", "\r\n") for path, text in below("wmt24", LAYOUT).items()}
    zipped = InputFile.from_bytes("download.zip", b"".join(zip_chunks(saved.items())))

    (dataset,) = read(Handed(zipped), ReadOptions()).sets

    assert (dataset.name, dataset.examples, dataset.warnings) == ("en-de", sets_of(LAYOUT)[0].examples, [])


def test_the_whole_repository_gives_only_the_plain_sets_and_no_warning():
    known = {"metadata/en-de.jsonl": '{"domain": "news"}\n', "human-scores/en-de.mqm.merged.seg.rating": "a\tNone\n"}
    others = {"humeval/requirements.txt": "numpy\n", "humeval/table.csv": "reference,prediction\na,b\n"}

    (dataset,) = sets_of(below("repo", below("txt", LAYOUT | known) | below("txt-ts", LAYOUT) | others))

    assert (dataset.name, dataset.warnings) == ("en-de", [])


@pytest.mark.parametrize(
    ("pair", "source_lang", "lang", "tokenizer"),
    [
        ("ja-zh", "ja", "zh", "zh"),
        ("en-zh_CN", "en", "zh-CN", "zh"),
        ("cs-uk", "cs", "uk", "13a"),
        ("en-sr_Latn_RS", "en", "sr-Latn-RS", "13a"),
        ("en-ja_JP", "en", "ja-JP", "ja-mecab"),
        ("liv-en", "liv", "en", "13a"),
    ],
)
def test_the_pair_gives_both_languages(pair, source_lang, lang, tokenizer):
    (dataset,) = sets_of({path.replace("en-de", pair): text for path, text in LAYOUT.items()})

    assert (dataset.name, dataset.source_lang, dataset.settings.lang) == (pair, source_lang, lang)
    assert choose_tokenizer("", dataset.settings.lang) == tokenizer


def test_the_names_that_wmt_used_until_2023():
    (dataset,) = sets_of(
        {
            "txt/sources/generaltest2022.de-en.src.de": "Ja.\n",
            "txt/references/generaltest2022.de-en.ref.A.en": "Yes.\n",
            "txt/references/generaltest2022.de-en.ref.B.en": "Yeah.\n",
            "txt/system-outputs/generaltest2022.de-en.hyp.Online-A.1.en": "Yes!\n",
        }
    )

    assert (dataset.name, dataset.reference_names, dataset.systems[0].name) == ("de-en", ("A", "B"), "Online-A.1")


def test_several_campaigns_are_told_apart_by_their_folders():
    found = sets_of(below("all/wmt22", LAYOUT) | below("all/wmt23", LAYOUT))

    assert [each.name for each in found] == ["wmt22-en-de", "wmt23-en-de"]


def test_only_a_copy_under_a_references_name_is_that_reference():
    copies = {f"system-outputs/en-de/{name}.txt": REFERENCE for name in ("refA", "Human-A.0", "perfect")}

    (dataset,) = sets_of(LAYOUT | copies)

    marked = {system.name: system.reference for system in dataset.systems}
    assert marked == {"Claude-3.5": "", "Human-A.0": "refA", "perfect": "", "refA": "refA"}


def test_a_file_that_does_not_fit_is_named_in_a_warning():
    (dataset,) = sets_of(LAYOUT | {"system-outputs/en-de/ours.de": REFERENCE})

    assert [warning.partition(":")[0] for warning in dataset.warnings] == ["system-outputs/en-de/ours.de"]


def test_a_folder_called_references_is_no_layout_by_itself():
    (dataset,) = sets_of({"references/ref-de.txt": "Ja.\n", "references/pred_ours.txt": "Ja!\n"})

    assert dataset.name == "references"


@pytest.mark.parametrize(
    ("path", "text", "message"),
    [
        ("system-outputs/en-de/short.txt", "a\nb\n", "short.txt: has 2 lines"),
        ("documents/en-de.docs", "a b\n", "en-de.docs: has 1 line, but the set has 4"),
        ("documents/en-de.docs", "a b\na b\nc\na b\n", "line 3: must be DOMAIN DOCUMENT"),
        ("metric-scores/en-de/M-src.seg.score", "Claude-3.5 1\n", "has 1 scores? for Claude-3.5"),
    ],
)
def test_a_file_that_is_not_aligned_is_refused(path, text, message):
    with pytest.raises(InputError, match=message):
        sets_of(LAYOUT | {path: text})


def test_scores_come_from_the_finest_file_of_each_name():
    scores = {
        "metric-scores/en-de/BLEU-refA.seg.score": block("Claude-3.5", 1, 2, 3, 4),
        "metric-scores/en-de/BLEU-refA.sys.score": block("Claude-3.5", 9),
        "metric-scores/en-de/BLEU-refA.domain.score": "news Claude-3.5 9\n",
        "metric-scores/en-de/COMET-22-src.sys.score": block("Claude-3.5", 0.5),
        "metric-scores/en-de/ter-ref.refb.sys.score": block("Claude-3.5", -40),
        "human-scores/en-de.esa.seg.score": block("Claude-3.5", None, 80, 0, 70) + block("refA", None, 90, 95, None),
    }

    (dataset,) = sets_of(LAYOUT | scores)

    assert scores_of(dataset) == {
        ("Claude-3.5", "BLEU-refA"): [1, 2, 3, 4],
        ("Claude-3.5", "COMET-22-src"): 0.5,
        ("Claude-3.5", "ter-ref.refb"): -40,
        ("Claude-3.5", "esa"): [None, 80, 0, 70],
        ("refA", "esa"): [None, 90, 95, None],
    }
    assert {score.name for system in dataset.systems for score in system.scores if score.by_people} == {"esa"}
    assert (dataset.systems[-1].reference, dataset.warnings) == ("refA", [])


def test_the_scores_of_a_system_without_outputs_are_left_out_with_a_warning():
    scores = {"metric-scores/en-de/M-src.sys.score": block("Claude-3.5", 1) + block("gone", 2)}

    (dataset,) = sets_of(LAYOUT | scores)

    assert scores_of(dataset) == {("Claude-3.5", "M-src"): 1}
    assert dataset.warnings == ["en-de: left out the scores of systems that have no file of outputs: gone."]


def test_a_sets_name_takes_only_that_pair():
    other = {path.replace("en-de", "en-is"): text for path, text in LAYOUT.items()}

    (dataset,) = read(Handed(tree(LAYOUT | other), set_name="en-is"), ReadOptions()).sets

    assert (dataset.name, dataset.settings.lang) == ("en-is", "is")


def test_the_folder_of_scores_may_be_given_by_itself():
    folder = Tree("metric-scores", tree({"en-de/M-src.seg.score": block("a", 1, 2)}).files)

    (dataset,) = read(Handed(folder), ReadOptions()).sets

    assert (dataset.name, scores_of(dataset)) == ("en-de", {("a", "M-src"): [1, 2]})


def test_the_published_files_give_sacrebleus_scores(shared_data):
    expected = json.loads((shared_data / "campaign" / "expected.json").read_text())["metrics"]

    done = CliRunner().invoke(score_command, [str(shared_data / "campaign" / "wmt24"), "--json"])

    assert {each["set"]: each["systems"] for each in json.loads(done.stdout)} == {
        pair: {name: pytest.approx(own) for name, own in systems.items()} for pair, systems in expected.items()
    }
    assert "warning" not in done.stderr.lower()

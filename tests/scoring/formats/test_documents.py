"""Documents from a file of their own, in every kind of set."""

import pytest

from scoring.errors import InputError
from scoring.formats.files import InputFile
from scoring.formats.inputs import ReadOptions
from scoring.formats.reading import Handed, read
from tests.fixtures.wmt import below, sets_of

TEXTS = {"ref_A.txt": "Ein Haus.\nZwei Bäume.\nDrei Wege.\n", "pred_x.txt": "Ein Haus.\nBäume.\nWege.\n"}
KINDS = {
    "generation": TEXTS,
    "table": {"set.csv": "reference,prediction\nEin Haus.,Haus\nZwei Bäume.,Bäume\nDrei Wege.,Wege\n"},
    "correction": {
        "corrupt.txt": "a hous e\ntwotrees\nthr ee\n",
        "correct.txt": "a house\ntwo trees\nthree\n",
        "predictions/x.txt": "a house\ntwotrees\nthree\n",
    },
    "oie": {"gold.tsv": "".join(f"{who} saw it .\tsaw\t{who}\tit\n" for who in ("He", "She", "We"))},
    "ranking": {"set.qrels": "q1 0 d1 1\nq2 0 d2 1\nq3 0 d1 1\n", "x.run": "q1 Q0 d1 1 0.5 x\n"},
}


def file(name, text):
    return InputFile.from_bytes(name, text.encode())


def documents_of(dataset):
    return [example.document for example in dataset.examples]


@pytest.mark.parametrize("files", KINDS.values(), ids=KINDS)
def test_a_folder_of_any_kind_takes_documents(files):
    options = {"kind": "wsc"} if "corrupt.txt" in files else {"gold_format": "carb"} if "gold.tsv" in files else {}
    (plain,) = sets_of(below("set", files), **options)

    (dataset,) = sets_of(below("set", files | {"documents.txt": "Chapter 1\nChapter 1\nChapter 2\n"}), **options)

    assert documents_of(dataset) == ["Chapter 1", "Chapter 1", "Chapter 2"]
    assert dataset.warnings == plain.warnings


@pytest.mark.parametrize(
    ("name", "text", "documents", "tags"),
    [
        ("documents.txt", "\ufeffa\r\nA\r\n\r\n", ["a", "a", ""], set()),
        ("documents.txt", "document\na\na\nb\n", ["a", "a", "b"], set()),
        ("Documents.txt", "news\ta 1\nnews\ta 1\nchat\tb\n", ["a 1", "a 1", "b"], {"news", "chat"}),
        ("en-de.docs", "canary canary\nnews a\nnews b\n", ["canary", "a", "b"], {"news"}),
    ],
)
def test_the_ways_to_write_the_file(name, text, documents, tags):
    (dataset,) = sets_of(TEXTS | {name: text})

    assert documents_of(dataset) == documents
    assert {tag for example in dataset.examples for tag in example.tags} == tags


def test_each_set_takes_the_file_in_its_own_folder():
    one, other = sets_of(below("a", TEXTS | {"documents.txt": "x\nx\ny\n"}) | below("b", TEXTS))

    assert (documents_of(one), documents_of(other)) == (["x", "x", "y"], ["", "", ""])


def test_articles_to_summarise_are_not_taken_for_names():
    (dataset,) = sets_of(TEXTS | {"documents.txt": ("Many words follow here. " * 10 + "\n") * 3})

    assert documents_of(dataset) == ["", "", ""]
    assert dataset.warnings[0].startswith("documents.txt: not read")


def test_a_wrong_count_is_refused():
    with pytest.raises(InputError, match="txt: has 2 lines, but the set has 3 examples"):
        sets_of(TEXTS | {"documents.txt": "a\nb\n"})


def test_kaldis_segments_name_the_recordings_by_id():
    gold = file("text", "utt_001 good morning\nutt_002 thank you\nutt_003 good night\n")
    lines = ["utt_003 talk2 0.0 1.5\n", "utt_001 talk1 0.0 2.0\n", "utt_002 talk1 2.0 3.1\n"]

    (dataset,) = read(Handed(gold=[gold], documents=file("segments", "".join(lines))), ReadOptions()).sets

    assert documents_of(dataset) == ["talk1", "talk1", "talk2"]
    with pytest.raises(InputError, match="has no line for utt_002"):
        read(Handed(gold=[gold], documents=file("segments", "".join(lines[:2]))), ReadOptions())

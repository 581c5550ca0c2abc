import pytest

from scoring.errors import InputError
from scoring.evaluation.datasets import score_dataset
from scoring.formats.files import InputFile, Tree
from scoring.formats.inputs import ReadOptions
from scoring.formats.reading import Handed, Target, read
from tests.fixtures.reading import read_files, read_tree

SAID = ("turn the lights off", "play some jazz", "call my sister now")
HEARD = ("turn the light off", "play sum jazz", "call my sister now")
IDS = ("spk1_0001", "spk1_0002", "spk2_0001")
KALDI, TABBED, TRN = "{0} {1}", "{0}\t{1}", "{1} ({0})"
# Two of eleven words are wrong.
WER = 200 / 11


def file(name, text):
    return InputFile.from_bytes(name, text.encode())


def lines(form, texts, ids=IDS, step=1):
    return "".join(form.format(*pair) + "\n" for pair in list(zip(ids, texts, strict=False))[::step])


def dataset(gold, outputs, name="hyp.txt", **options):
    options = ReadOptions(metrics=("wer",), **options)
    return read_files("", options, gold=[file("ref.txt", gold)], predictions=[file(name, outputs)])


def wer(found):
    return score_dataset(found).scores["hyp"]["wer"]


@pytest.mark.parametrize(
    ("gold", "outputs"), [(KALDI, KALDI), (TABBED, KALDI), (TRN, TRN), (KALDI, TRN), (TRN, TABBED)]
)
@pytest.mark.parametrize(
    "ids",
    [IDS, ("1089-134686-0000", "1089-134686-0001", "61-70968-0000"), ("utt1", "utt2", "utt10"), ("01", "02", "03")],
)
def test_utterances_are_joined_on_their_ids_in_any_order(gold, outputs, ids):
    assert wer(dataset(lines(gold, SAID, ids), lines(outputs, HEARD, ids, step=-1))) == pytest.approx(WER)


def test_many_numbered_lines_are_utterances():
    ids = range(1, 13)

    assert wer(dataset(lines(KALDI, SAID * 4, ids), lines(KALDI, HEARD * 4, ids, step=-1))) == pytest.approx(WER)


def test_a_few_numbers_are_a_doubt_that_one_option_settles():
    gold, outputs = (lines(KALDI, texts, (3, 12, 40)) for texts in (SAID, HEARD))

    with pytest.raises(InputError, match=r"--gold-format kaldi.*--gold-format text"):
        dataset(gold, outputs)
    assert wer(dataset(gold, outputs, gold_format="kaldi")) == pytest.approx(WER)
    assert wer(dataset(gold, outputs, gold_format="text")) == pytest.approx(200 / 14)


@pytest.mark.parametrize(
    "prose",
    [
        "Alice sings\nBob dances\nCarol reads\n",
        "1984 was cold\n2003 was hot\n2020 was long\n",
        "1. Open the lid\n2. Press start\n3. Wait here\n",
        "COVID-19 spread fast\nB12 is a vitamin\n",
        "He left (again)\nShe stayed (happily)\nThey met (later)\n",
        "The Long Road (1999)\nA Quiet Sea (2004)\n",
        "17\n42\n108\n",
    ],
)
def test_prose_keeps_its_first_and_last_words(prose):
    assert [example.references[0] for example in dataset(prose, prose).examples] == prose.splitlines()


@pytest.mark.parametrize("form", [KALDI, TRN])
def test_an_id_alone_is_an_empty_output_and_a_missing_one_is_left_out(form):
    found = dataset(lines(form, SAID), lines(form, (HEARD[0], "")))

    # sclite, and compute-wer in the mode `present`, count 1 + 3 errors in 4 + 3 words.
    assert wer(found) == pytest.approx(400 / 7)
    assert list(score_dataset(found).partial) == ["hyp"]


def test_trn_ignores_case_and_takes_the_best_alternative():
    gold = ";; two calls\nTHE { FUND'S / FUND } PRICE (A_01)\nFOR { @ / AN / { THE / THAT } OLD } INVESTOR (a_02)\n"

    assert wer(dataset(gold, "for investor (A_02)\nthe fund prize (a_01)\n")) == pytest.approx(100 / 5)


@pytest.mark.parametrize(("name", "form"), [("hyp.csv", "{0},{1}"), ("hyp.tsv", TABBED)])
def test_a_table_joins_on_the_same_ids(name, form):
    table = lines(form, ["prediction"], ["id"]) + lines(form, HEARD, step=-1)

    found = dataset(lines(KALDI, SAID), table, name)

    assert (wer(found), found.warnings) == (pytest.approx(WER), [])


def test_a_fairseq_log_is_no_transcript():
    log = "".join(f"S-{n}\tja gut\nT-{n}\tyes fine\nH-{n}\t-1\tyes fine\n" for n in range(5))

    assert read_files("", ReadOptions(), predictions=[file("a.log", log)]).formats == {"a.log": "a fairseq log"}


def test_a_folder_joins_references_outputs_and_tags():
    files = {
        "ref_A.txt": lines(KALDI, SAID),
        "ref_B.txt": lines(KALDI, (HEARD[0], *SAID[1:]), step=-1),
        "pred_hyp.txt": lines(KALDI, HEARD, step=-1),
        "tag_speaker.txt": lines(KALDI, ("first", "first", "second"), step=-1),
    }

    (found,) = read_tree(Tree.of("calls", ((n, file(n, t)) for n, t in files.items())), ReadOptions(metrics=("wer",)))

    assert wer(found) == pytest.approx(100 / 11)
    assert [example.tags for example in found.examples] == [("first",), ("first",), ("second",)]


def test_a_later_system_joins_a_stored_set():
    stored = Target("generation", "calls", lambda: dataset(lines(KALDI, SAID), lines(KALDI, SAID)).examples)

    (system,) = read(Handed(predictions=[file("new.txt", lines(TRN, HEARD, step=-1))]), ReadOptions(), stored).systems

    assert tuple(output.text for output in system.outputs) == HEARD


def test_a_table_whose_texts_begin_like_ids_is_a_table():
    table = "reference,prediction\n" + "".join(f"part_{at} is loose,part_{at} is lose\n" for at in range(12))

    (found,) = read(Handed(file("set.csv", table)), ReadOptions()).sets

    assert found.examples[0].references == ("part_0 is loose",)


@pytest.mark.parametrize(
    ("gold", "outputs", "message"),
    [
        (lines(KALDI, SAID, (*IDS[:2], IDS[0])), lines(KALDI, HEARD), "line 3: repeats the id spk1_0001 of line 1"),
        (lines(TRN, SAID[:2]) + "call my sister\n", lines(TRN, HEARD), "line 3: has no id"),
        ("utt_id text\n" + lines(KALDI, SAID * 4, range(100, 112)), lines(KALDI, HEARD), "could be Kaldi"),
        (lines(KALDI, SAID), "\x1b[32m" + lines(KALDI, HEARD), "line 1: has no id"),
        (lines("{1}", SAID), lines(KALDI, HEARD), "the references have no ids"),
        (lines(KALDI, SAID), lines("{0}", HEARD), "begins its lines with the set's ids"),
        (lines(TRN, SAID), lines(TRN, ("{ a / b }", "c", "d")), "line 1: has alternatives"),
        (lines(TRN, ("{ a / b", "c", "d")), lines(TRN, HEARD), "line 1: has a { whose alternatives"),
    ],
)
def test_a_faulty_transcript_is_refused(gold, outputs, message):
    with pytest.raises(InputError, match=message):
        dataset(gold, outputs)


def test_the_ids_of_whole_recordings_are_not_taken_for_words():
    calls = lines(TRN, ["good morning " * 10_000] * 9, range(4320211, 4320220))

    with pytest.raises(InputError, match="--gold-format trn"):
        dataset(calls, calls)


def test_the_suffixes_of_sclite_settle_the_doubt_about_a_single_id():
    files = {"call.ref": lines(TRN, SAID[:1]), "call.hyp": lines(TRN, HEARD[:1])}

    (found,) = read_tree(Tree.of("calls", ((name, file(name, text)) for name, text in files.items())), ReadOptions())

    assert score_dataset(found).scores["call"]["wer"] == 25

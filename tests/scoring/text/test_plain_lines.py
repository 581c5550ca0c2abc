import pytest
from sacrebleu import corpus_bleu

from scoring.errors import InputError
from scoring.evaluation.datasets import score_dataset
from scoring.formats.files import InputFile
from scoring.formats.inputs import ReadOptions
from tests.fixtures.reading import read_files

FIRST = ["our train departs at nine tomorrow", "the soup was far too salty"]
SECOND = ["our train leaves at nine today", "I found the soup much too salty"]
OUTPUTS = ["our train leaves at nine tomorrow", "the soup was much too salty"]
TABBED = [f"{first}\t{second}" for first, second in zip(FIRST, SECOND, strict=True)]


def read(gold, outputs, name="ref.txt", **options):
    gold, outputs = ("".join(f"{line}\n" for line in lines).encode() for lines in (gold, outputs))
    files = {"gold": [InputFile.from_bytes(name, gold)], "predictions": [InputFile.from_bytes("hyp.txt", outputs)]}
    return read_files("", ReadOptions(**options), **files)


def texts(dataset):
    return [output.text for output in dataset.systems[0].outputs]


@pytest.mark.parametrize("name", ["refs.txt", "refs.tsv"])
def test_references_between_tabs_get_the_score_of_sacrebleu(name):
    report = score_dataset(read(TABBED, OUTPUTS, name, num_refs=2))

    assert report.scores["hyp"]["bleu"] == pytest.approx(corpus_bleu(OUTPUTS, [FIRST, SECOND]).score)


@pytest.mark.parametrize(
    ("line", "references"),
    [
        ('"He said ""no"""\t"He refused"', ('He said "no"', "He refused")),
        ('"No," he said\t"No"', ('"No," he said', '"No"')),
    ],
)
def test_only_the_quotes_of_a_spreadsheet_are_removed(line, references):
    assert read([line], OUTPUTS[:1], num_refs=2).examples[0].references == references


def test_an_empty_column_is_no_reference():
    dataset = read(["\tthe ferry", "the boat\t"], OUTPUTS, num_refs=2)

    assert [example.references for example in dataset.examples] == [("", "the ferry"), ("the boat", "")]


@pytest.mark.parametrize(
    ("gold", "outputs", "options", "message"),
    [
        (TABBED, OUTPUTS, {}, r"ref.txt: has 2 columns.*--num-refs 2.*--gold-format text"),
        (TABBED, OUTPUTS, {"num_refs": 3}, "line 1: needs 3 references"),
        (FIRST, [f"-0.3\t{text}" for text in OUTPUTS], {}, r"hyp.txt: .*--pred-format text"),
        (FIRST, [f"{text}\t0.9" for text in OUTPUTS], {}, r"hyp.txt: has columns"),
        (["reference", *FIRST], ["prediction", *OUTPUTS], {}, "like a header"),
        (["0", *FIRST], ["0", *OUTPUTS], {}, "like a header"),
        (FIRST * 2, [repr([text]) for text in OUTPUTS * 2], {}, "hyp.txt: has each output in quotes"),
        (FIRST * 2, [repr(text.encode()) for text in OUTPUTS * 2], {}, "hyp.txt: has each output in quotes"),
        (FIRST * 2, [f'"{text}"' for text in OUTPUTS * 2], {}, "hyp.txt: has each output in quotes"),
        (["anna-one go on", "anna-two stop it", "ben-one why not"], [*OUTPUTS, "no"], {}, "could be Kaldi text"),
        (["", ""], OUTPUTS, {}, "only blank lines"),
    ],
)
def test_lines_that_are_no_texts_are_refused(gold, outputs, options, message):
    with pytest.raises(InputError, match=message):
        read(gold, outputs, **options)


@pytest.mark.parametrize(
    ("lines", "options"),
    [
        (["Name:\tAnna", *FIRST], {}),
        (TABBED, {"gold_format": "text"}),
        (["0", "1", "1"], {}),
        (["{'area': 'north'}", "{'area': 'east'}"], {}),
        (['"Go on."', '"Stop it."', '"Why not?"'], {}),
        (["well-known", "up-to-date", "long-term"], {}),
        (["<b>Save</b> the file", "<p>Close it</p>"], {}),
        (["S is a letter", "A 1 2 3 count"], {}),
    ],
)
def test_text_stays_text(lines, options):
    dataset = read(lines, lines, **options)

    assert [example.references[0] for example in dataset.examples] == texts(dataset) == lines


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ('<refset setid="news" srclang="any">\n<doc docid="1">\n<seg id="1">Hello</seg>', "WMT"),
        ('<?xml version="1.0"?>\n<dataset id="news">\n</dataset>', "WMT"),
        ('<?xml version="1.0"?>\n<xliff version="1.2">\n</xliff>', "XLIFF"),
        ("1\n00:00:01,000 --> 00:00:02,500\nHello there", "subtitles"),
        ("WEBVTT\n\n00:01.000 --> 00:02.500\nHello there", "subtitles"),
        ("call_1 A 0.10 0.25 hello 0.9\ncall_1 A 0.35 0.30 there 0.8", "CTM"),
        (";; two calls\ncall_1 1 anna 0.00 2.50 <o,f0> hello there\ncall_2 1 ben 0.00 1.25 good bye now", "STM"),
        ("0 ||| hello there ||| lm= -4 ||| -2.1\n1 ||| good bye ||| lm= -3 ||| -1.7", "n-best"),
        ("{'prediction': 'hello there'}\n{'prediction': 'good bye'}", "Python dictionaries"),
        ("[{'summary_text': 'hello there'}]\n[{'summary_text': 'good bye'}]", "Python dictionaries"),
        ("S He go home\nA 1 2|||R:VERB|||goes|||REQUIRED|||-NONE-|||0", "M2"),
    ],
)
def test_a_format_that_is_not_read_is_not_scored_as_lines(text, label):
    lines = text.split("\n")

    with pytest.raises(InputError, match=f"ref.txt: looks like .*{label}"):
        read(lines, lines)
    with pytest.raises(InputError, match=f"hyp.txt: looks like .*{label}"):
        read(["a b"] * len(lines), lines)
    with pytest.raises(InputError, match=label):
        read_files("", ReadOptions(), whole=InputFile.from_bytes("alone", text.encode()))


@pytest.mark.parametrize("split", ["the fer@@ ry le@@ aves", "▁the ▁fer ry ▁le aves"])
def test_outputs_are_joined_into_words_unless_the_references_are_split_too(split):
    whole = "the ferry leaves"

    assert texts(read([whole], [split])) == [whole]
    assert texts(read([split], [split])) == [split]
    assert texts(read([split], [split], remove_bpe=True)) == [whole]


def test_a_mark_that_slipped_into_one_output_is_the_systems_error():
    outputs = ["the fer@@ ry", *OUTPUTS * 20]

    assert texts(read(["the ferry", *FIRST * 20], outputs)) == outputs


@pytest.mark.parametrize("image", ["7", "7.0", '"7"'])
def test_coco_results_join_under_any_name_and_spelling_of_their_ids(image):
    gold = InputFile.from_bytes("captions.json", b'{"annotations": [{"image_id": 7, "caption": "A dog."}]}')
    results = InputFile.from_bytes("pred_x.txt", b'[{"image_id": %s, "caption": "a dog"}]' % image.encode())

    assert texts(read_files("", ReadOptions(), gold=[gold], predictions=[results])) == ["a dog"]

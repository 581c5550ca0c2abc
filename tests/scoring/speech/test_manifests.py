import pytest

from scoring.errors import InputError
from scoring.formats.files import InputFile
from scoring.formats.inputs import ReadOptions
from scoring.formats.reading import Handed, Target, read
from tests.fixtures.reading import read_files
from tests.scoring.speech.reading import file, folder, manifest, scores

GOLD = [
    {"audio_filepath": "/data/audio/call.wav", "offset": 0, "duration": 2.5, "text": "Turn the lights off."},
    {"audio_filepath": "/data/audio/call.wav", "offset": 2.5, "duration": 2, "text": "Play some jazz."},
    {"audio_filepath": "/data/audio/note.wav", "duration": 1.25, "text": "Call my sister."},
]
HEARD = ["turn the light off", "play some jazz", "call my sister"]
ONE_WRONG = [row | {"pred_text": text} for row, text in zip(GOLD, HEARD, strict=True)]
RIGHT = [row | {"pred_text": row["text"]} for row in GOLD]


def texts(system):
    return [output and output.text for output in system.outputs]


@pytest.mark.parametrize("places", [("a.json", "b.json"), ("a/test.json", "b/test.json")])
def test_manifests_of_the_same_audio_are_the_systems_of_one_set(places):
    (dataset,) = folder(dict(zip(places, [manifest(*ONE_WRONG), manifest(*RIGHT[::-1])], strict=True)))

    assert (dataset.name, scores(dataset), dataset.warnings) == ("calls", {"a": 10, "b": 0}, [])


def test_a_first_manifest_that_is_partial_leaves_out_no_example():
    given = [file("a.json", manifest(ONE_WRONG[1])), file("b.json", manifest(*RIGHT))]

    dataset = read_files("", ReadOptions(), predictions=given)

    assert texts(dataset.systems[0]) == ["play some jazz", None, None]
    assert None not in texts(dataset.systems[1])


def test_a_manifest_without_outputs_is_the_gold_and_other_audio_is_another_set():
    other = {"audio_filepath": "/other/note.wav", "text": "Good night.", "pred_text": "good night"}
    outputs = [{key: value for key, value in row.items() if key != "text"} for row in ONE_WRONG[::-1]]
    files = {"test.json": GOLD, "a.json": outputs, "dev.json": [other], "train.json": [GOLD[0] | {"offset": 9}]}

    found = folder({name: manifest(*rows) for name, rows in files.items()})

    assert {each.name: scores(each) for each in found} == {"test": {"a": 10}, "dev": {"dev": 0}}


@pytest.mark.parametrize(
    "gold",
    [
        {"test.json": manifest(GOLD[0], GOLD[2])},
        {"src_audio.txt": "call.wav\nnote.wav", "ref_A.txt": f"{GOLD[0]['text']}\n{GOLD[2]['text']}"},
        {"ref.trn": f"{GOLD[0]['text']} (call)\n{GOLD[2]['text']} (note)"},
    ],
)
def test_a_manifest_from_another_machine_joins_a_stored_set(gold):
    moved = [row | {"audio_filepath": row["audio_filepath"].replace("/data", "D:\\new")} for row in ONE_WRONG[::-2]]
    stored = Target("generation", "test", lambda: folder(gold)[0].examples)

    (system,) = read(Handed(file("new.json", manifest(*moved))), ReadOptions(), stored).systems

    assert (texts(system), system.warnings) == (HEARD[::2], [])


def test_other_fields_are_read_as_in_a_table():
    rows = [row | {"tag": "loud", "score_mos": 4, "wer": 0, "source_lang": "de", "target_lang": "de"} for row in RIGHT]

    (dataset,) = folder({"a.json": "\ufeff" + manifest(*rows).replace("\n", "\r\n\r\n")})

    assert (dataset.examples[0].tags, dataset.source_names, dataset.settings.lang) == (("loud",), (), "de")
    assert ([score.name for score in dataset.systems[0].scores], dataset.warnings) == (["mos"], [])


def test_audio_that_was_handed_over_is_kept_and_the_rest_is_only_named():
    (dataset,) = folder({"manifests/a.json": manifest(*RIGHT), "audio/call.wav": "RIFF"})

    assert [bool(example.media[0].file) for example in dataset.examples] == [True, True, False]


def test_audio_outside_the_manifests_folder_is_not_read(tmp_path):
    (tmp_path / "set").mkdir()
    for name in ("outside.wav", "set/inside.wav"):
        (tmp_path / name).write_bytes(b"RIFF")
    names = ["inside.wav", "../outside.wav", str(tmp_path / "outside.wav"), "absent.sph"]
    (path := tmp_path / "set/a.json").write_text(manifest(*(RIGHT[2] | {"audio_filepath": name} for name in names)))

    (dataset,) = read(Handed(InputFile.from_path(path)), ReadOptions()).sets

    assert [bool(example.media[0].file) for example in dataset.examples] == [True, False, False, False]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"text": "a", "pred_text": "a"}, 'b.json, line 2: has no "audio_filepath"'),
        (RIGHT[1] | {"offset": "soon"}, 'b.json, line 2: "offset" must be a number of seconds'),
    ],
)
def test_a_faulty_row_is_refused(row, message):
    with pytest.raises(InputError, match=message):
        folder({"b.json": manifest(RIGHT[0], row)})


@pytest.mark.parametrize(("rows", "message"), [(RIGHT[2:], "none of the set's audio"), (GOLD[:2], 'no "pred_text"')])
def test_a_manifest_of_other_audio_or_of_the_references_is_no_system(rows, message):
    given = [file("a.json", manifest(*RIGHT[:2])), file("b.json", manifest(*rows))]

    with pytest.raises(InputError, match=f"b.json: has {message}"):
        read_files("", ReadOptions(), predictions=given)

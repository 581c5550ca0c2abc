import gzip
import json
import zipfile
from io import BytesIO

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring import InputError
from scoring.evaluation.datasets import score_dataset
from scoring.formats import limits
from scoring.formats.files import InputFile, Tree
from scoring.formats.inputs import ReadOptions
from tests.fixtures.files import GOOD, POOR, REFERENCES, SOURCES, TAGS, flat_set, lines, tree, write_folder, zipped
from tests.fixtures.reading import read_files, read_tree


def read(files, **options):
    return read_tree(tree(files), ReadOptions(**options))


def outputs(dataset):
    return {system.name: [output.text for output in system.outputs] for system in dataset.systems}


def assert_is_the_ferry_set(dataset):
    assert [example.sources for example in dataset.examples] == [(text,) for text in SOURCES]
    assert [example.references for example in dataset.examples] == [(text,) for text in REFERENCES]
    assert [example.tags for example in dataset.examples] == [("travel",), ("advice",), (), ("travel",)]
    assert outputs(dataset) == {"good": GOOD, "poor": POOR}


def test_flat_layout():
    (dataset,) = read(flat_set())
    assert (dataset.name, dataset.source_names, dataset.reference_names) == ("ferry", ("en",), ("A",))
    assert_is_the_ferry_set(dataset)


def test_nested_layout():
    files = {"source_en": SOURCES, "reference_A": REFERENCES, "tag_topic": TAGS}
    files |= {"good/prediction": GOOD, "poor/prediction": POOR}
    (dataset,) = read({f"mt/dev/{stem}.txt": lines(texts) for stem, texts in files.items()})
    assert dataset.name == "dev"
    assert_is_the_ferry_set(dataset)


def test_sets_with_one_name_take_their_parent_folder_too():
    assert [dataset.name for dataset in read(flat_set("a/dev") | flat_set("b/dev") | flat_set("b/test"))] == [
        "a-dev",
        "b-dev",
        "test",
    ]


@pytest.mark.parametrize(
    "save",
    [
        pytest.param(lambda text: "\ufeff" + text, id="bom"),
        pytest.param(lambda text: text.replace("\n", "\r\n"), id="crlf"),
        pytest.param(lambda text: text.removesuffix("\n"), id="no last newline"),
        pytest.param(lambda text: text + "\n \n", id="blank lines at the end"),
        pytest.param(lambda text: text.replace("\n", " \t\n"), id="trailing spaces"),
    ],
)
@pytest.mark.parametrize("changed", ["pred_poor", "ref_A", ".txt"])
def test_files_as_people_save_them_read_the_same(save, changed):
    assert_is_the_ferry_set(*read({path: save(text) if changed in path else text for path, text in flat_set().items()}))


@pytest.mark.parametrize(
    "rename",
    [
        pytest.param(lambda path: f"downloads/{path}", id="wrapping folder"),
        pytest.param(lambda path: path.replace("/", "\\"), id="backslashes"),
        pytest.param(lambda path: path.replace("pred_", "PRED_").replace(".txt", ".TXT"), id="capitals"),
    ],
)
def test_zips_as_people_make_them_read_the_same(rename):
    files = {rename(path): text for path, text in flat_set().items()}
    files |= {"__MACOSX/ferry/._pred_good.txt": b"\0\5", "ferry/.DS_Store": b"\0"}
    assert_is_the_ferry_set(*read_tree(Tree.from_zip("x.zip", zipped(files)), ReadOptions()))


def test_hypotheses_beside_the_references_are_the_systems_that_they_are_alone():
    files = {"s/ref.txt": lines(REFERENCES), "s/hyp.txt": lines(GOOD), "s/hypo_2.txt": lines(POOR)}

    (dataset,) = read(files | {"s/old/hyp.txt": "x"})

    assert outputs(dataset) == {"hyp": GOOD, "hypo_2": POOR}


def test_a_zip_without_a_folder_names_the_set():
    files = {path.removeprefix("ferry/"): text for path, text in flat_set().items()}
    assert read_tree(Tree.from_zip("boats.zip", zipped(files)), ReadOptions())[0].name == "boats"


def test_a_zipped_source_is_its_one_text_file():
    assert_is_the_ferry_set(*read(flat_set(src_en=None) | {"ferry/src_en.zip": zipped({"a.txt": lines(SOURCES)})}))


def test_empty_lines_at_the_end_of_an_output_are_empty_outputs():
    assert outputs(*read(flat_set(pred_poor=["Boot", "", "", ""])))["poor"] == ["Boot", "", "", ""]


def test_a_whole_line_is_one_tag_and_files_add_up():
    (dataset,) = read(flat_set(tag_more=["a b, c", "advice", "", ""]))
    assert [set(example.tags) for example in dataset.examples[:2]] == [{"a b, c", "travel"}, {"advice"}]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"pred_poor": POOR[:3]}, "ferry/pred_poor.txt: has 3 lines, but ferry/src_en.txt has 4"),
        ({"pred_poor": ["Title", *POOR]}, "ferry/pred_poor.txt: has 5 lines, but ferry/src_en.txt has 4"),
        ({"src_en": SOURCES[:1]}, "ferry/src_en.txt: has 1 line, but ferry/ref_A.txt has 4"),
        ({"pred_poor": []}, "ferry/pred_poor.txt: has 0 lines, but ferry/src_en.txt has 4"),
        ({"ref_A": None, "src_en": None}, "ferry/pred_good.txt: has no reference file"),
        ({"pred_poor": ["a\rb\rc\rd"]}, "ends its lines with CR alone"),
        ({"pred_poor": ["a", "x" * 200_001, "c", "d"]}, "line 2: is longer than 200,000 characters"),
        ({"prediction_good": GOOD}, "is the same prediction, 'good'"),
    ],
)
def test_a_bad_file_is_refused_by_name(changes, message):
    with pytest.raises(InputError, match=message):
        read(flat_set(**changes))


def test_another_encoding_is_refused_with_its_line_until_it_is_named():
    files = {"s/ref_A.txt": "gut\nschön\n".encode("cp1252"), "s/pred_a.txt": "gut\ngrün\n".encode("cp1252")}
    with pytest.raises(InputError, match=r"s/ref_A.txt, line 2: is not utf-8 text.*--encoding"):
        read(files)
    assert outputs(*read(files, encoding="cp1252")) == {"a": ["gut", "grün"]}


@pytest.mark.parametrize("stray", ["gpt4.txt", "pred_gpt4.de", "gpt4/output.txt"])
def test_a_file_that_may_be_an_output_is_not_skipped_in_silence(stray):
    (dataset,) = read(flat_set() | {f"ferry/{stray}": lines(GOOD)})
    assert [warning.partition(":")[0] for warning in dataset.warnings] == [f"ferry/{stray}"]


@pytest.mark.parametrize("stray", ["ref_B.de", "ref.B.txt", "reference2"])
def test_a_set_is_not_scored_without_a_file_that_may_be_a_reference(stray):
    files = flat_set() | {f"ferry/{stray}": lines(GOOD)}

    with pytest.raises(InputError, match=f"{stray}: has a line for each example"):
        read(files)
    assert_is_the_ferry_set(*read(files, only_references=("A",)))


def test_notes_and_copies_of_a_reference_are_passed_over():
    strays = {"ref_A.txt.bak": lines(GOOD), "ref_A.tok": lines(GOOD), "ref_notes.md": "By A.", "ref_B.bin": b"\xff"}

    assert_is_the_ferry_set(*read(flat_set() | {f"ferry/{name}": text for name, text in strays.items()}))


@pytest.mark.parametrize(("name", "what"), [("set.tar.gz", "an archive"), ("set.docx", "a document")])
def test_a_file_that_is_not_text_by_its_name_is_not_blamed_on_its_encoding(name, what):
    content = gzip.compress(b"\xff" * 9) if name.endswith(".gz") else b"\xff"

    with pytest.raises(InputError, match=f"{name}: is {what}"):
        read_files("", ReadOptions(), whole=InputFile.from_bytes(name, content))


def test_options_override_the_configuration_file():
    config = {"task_name": "Boats", "metrics": ["TER", "mine"], "tokenization": "mteval_v14_international"}
    files = flat_set() | {"ferry/__vizseq_cfg__.json": json.dumps(config)}
    (stated,), (overridden,) = read(files), read(files, metrics=("chrf",), tokenize="char")
    assert (stated.title, stated.metrics, stated.settings.tokenize) == ("Boats", ("ter",), "intl")
    assert "skipped the unknown metric 'mine'" in stated.warnings[0]
    assert (overridden.metrics, overridden.settings.tokenize) == (("chrf",), "char")


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ('{\n"metrics": [bleu]}', "line 2: is not valid JSON"),
        ('{"metrics": "bleu"}', "'metrics' must be a list"),
        ('{"options": {"bleu": {"lower": true}}}', "bleu has no option 'lower'"),
        ('{"tokenization": "moses"}', "moses"),
        ("[" * 100_000, "nested too deeply"),
    ],
    ids=range(5),
)
def test_a_bad_configuration_is_refused(config, message):
    with pytest.raises(InputError, match=message):
        read(flat_set() | {"ferry/__cfg__.json": config})


def test_single_files_name_systems_by_stem_or_else_by_folder():
    predictions = [InputFile.from_bytes(name, b"a\n") for name in ("out/gpt.4.txt", "x/out.txt", "y/out.txt")]
    dataset = read_files(
        "generation", ReadOptions(), gold=[InputFile.from_bytes("dev.de", b"a\n")], predictions=predictions
    )
    assert (dataset.name, list(outputs(dataset))) == ("dev", ["gpt.4", "x", "y"])


@pytest.mark.parametrize(
    ("files", "message"),
    [({"../ref_A.txt": "a"}, "leads out of its folder"), ({"d/" * 21 + "ref_A.txt": "a"}, "more than 20 folders deep")],
)
def test_a_strange_path_in_a_zip_is_refused(files, message):
    with pytest.raises(InputError, match=message):
        Tree.from_zip("x.zip", zipped(files))


def test_a_member_past_the_size_limit_is_refused_unread():
    huge = InputFile("ref_A.txt", limits.MAX_TEXT_FILE_BYTES + 1, read=pytest.fail)
    with pytest.raises(InputError, match="larger than 500 MB"):
        read_tree(Tree.of("x", [("ref_A.txt", huge)]), ReadOptions())


def test_a_damaged_member_is_named():
    buffer = BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("ref_A.txt", "some text")
    with pytest.raises(InputError, match=r"ref_A\.txt: cannot be read"):
        read_tree(Tree.from_zip("x.zip", buffer.getvalue().replace(b"some", b"same")), ReadOptions())


@given(st.dictionaries(st.sampled_from([*flat_set(), "ferry/__cfg__.json", "ferry/src_x.zip"]), st.binary(max_size=12)))
def test_any_bytes_give_aligned_streams_or_a_refusal(files):
    try:
        (dataset,) = read(files)
    except InputError:
        return
    assert dataset.examples
    assert all(len(system.outputs) == len(dataset.examples) for system in dataset.systems)


@pytest.mark.parametrize("case_id", ["line-breaks-inside-a-line", "bom-crlf-no-final-newline"])
def test_published_file_cases(shared_data, tmp_path, case_id):
    cases = json.loads((shared_data / "text/cases.json").read_text())["cases"]
    case = next(case for case in cases if case["id"] == case_id)
    options = ReadOptions(metrics=("bleu", "chrf", "ter"))
    (dataset,) = read_tree(Tree.from_path(write_folder(tmp_path, case["files"])), options)
    assert len(dataset.examples) == case["expect"]["examples"]
    assert score_dataset(dataset).scores["a"] == pytest.approx({name: case["expect"][name] for name in options.metrics})

"""`.score` files, comet-score's JSON and files of numbers, given with a set or lying in its folder."""

import pytest

from scoring.errors import InputError
from scoring.formats.inputs import ReadOptions
from scoring.formats.reading import Handed, read
from tests.fixtures.files import GOOD, POOR, SOURCES, flat_set, lines, tree
from tests.fixtures.score_files import NUMBERS, VALUES, alone, comet_json, inputs, scored, scores_in

SEG = "good\t0.5\ngood\t0.25\ngood\t1\ngood\t-2\n"


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("M-refA.seg.score", SEG, {("good", "M-refA"): VALUES}),
        ("M.1.seg.score", "\ufeff" + SEG.upper().replace("\n", "\r\n\r\n"), {("good", "M.1"): VALUES}),
        ("en-de.esa.seg.score", "good 1\ngood None\n" * 2 + "poor None\n" * 4, {("good", "esa"): [1, None, 1, None]}),
        ("M.sys.score", "good 7\npoor 3,5\n", {("good", "M"): 7, ("poor", "M"): 3.5}),
        ("M.domain.score", "news good 1\nspeech good 4\n", {("good", "M"): 2.5}),
        ("M.doc.score", "good 1\ngood 2\ngood None\n", {("good", "M"): 1.5}),
        ("M.txt", SEG, {("good", "M"): VALUES}),
        ("good.QE.txt", NUMBERS, {("good", "QE"): VALUES}),
        ("score_QE-2.1_poor.txt", NUMBERS, {("poor", "QE-2.1"): VALUES}),
        ("pred_good.comet", NUMBERS, {("good", "comet"): VALUES}),
        ("poor/QE.score", "1\n\n2e-1\nNone\n\n", {("poor", "QE"): [1, None, 0.2, None]}),
        ("good.N.txt", "1,234.5\n1.234,5\n\u22121\n.5\n", {("good", "N"): [1234.5, 1234.5, -1, 0.5]}),
        ("out.json", comet_json(), {("good", "COMET"): VALUES}),
        ("score_XCOMET.json", comet_json(**{"C:\\runs\\POOR.de": POOR}), {("poor", "XCOMET"): VALUES}),
        ("out.json", comet_json(hyp1=POOR, hyp2=GOOD), {("good", "COMET"): VALUES, ("poor", "COMET"): VALUES}),
        ("out.json", comet_json(good=["\ufeff" + GOOD[0], f" {GOOD[1]}\t", *GOOD[2:]]), {("good", "COMET"): VALUES}),
    ],
)
def test_file_gives_its_scores_to_its_systems(name, content, expected):
    dataset = scored({name: content})
    assert (scores_in(dataset.systems), dataset.warnings) == (expected, [])


@pytest.mark.parametrize(
    ("name", "content", "refusal"),
    [
        ("M.seg.score", SEG + "good 1\n", "line 5: has 5 scores for good, but the set has 4 examples"),
        ("M.seg.score", SEG.replace("0.25", "nan"), "line 2: .* not NaN"),
        ("M.seg.score", SEG.replace("0.25", "-inf"), "line 2: .* not infinity"),
        ("M.seg.score", SEG + "other 1\n", "line 5: .* 'other', which the set lacks. Its systems are: good, poor"),
        ("M.sys.score", "good 1\ngood 2\n", "line 2: has 2 scores for good"),
        ("M.seg.score", "", "holds no scores"),
        ("QE.txt", NUMBERS, r"does not say whose scores it holds. Name the system \(--score-system\)"),
        ("good.vs.poor.txt", NUMBERS, "does not say whose"),
        ("good.txt", "1\n2\n3\n", "has 3 lines, but the set has 4"),
        ("good.txt", "1\n2\nfailed\n3\n", "line 3: the score must be a number, not 'failed'"),
        ("good.txt", "1\n2\n1e999\n3\n", "line 3: .* not infinity"),
        ("good.txt", "987\n1,234\n12\n3\n", "line 2: .* decimals or thousands"),
        ("good.txt", "0,5\n1.234\n12\n3\n", "line 2: .* decimals or thousands"),
        ("c.json", comet_json(good=[*GOOD[:2], "Anders.", GOOD[3]]), "row 3 scores another text than .* 'Anders.'"),
        ("c.json", comet_json(poor=GOOD), "row 1 scores another text than the output of poor"),
        ("c.json", comet_json(other=["x"] * 4), "'other', which the set lacks"),
        ("c.json", comet_json(good=GOOD[:3]), "has 3 rows for good, but the set has 4"),
        ("c.json", comet_json().replace("0.25", "NaN"), "row 2: .* not NaN"),
        ("c.json", comet_json().replace("0.25", "true"), "row 2: .* must be a number"),
    ],
)
def test_fault_is_refused_with_its_place(name, content, refusal):
    with pytest.raises(InputError, match=f"{name}.*{refusal}"):
        scored({name: content})


def test_user_may_name_the_system_and_the_score():
    dataset = scored({"good.txt": NUMBERS}, score_system="POOR", score_name="QE")
    assert scores_in(dataset.systems) == {("poor", "QE"): VALUES}


def test_numbers_are_for_the_only_system():
    assert scores_in(scored({"QE.txt": NUMBERS}, flat_set(pred_poor=None)).systems) == {("good", "QE"): VALUES}


def test_coarser_levels_are_not_needed_and_people_are_marked():
    (score,) = scored({"en-de.esa.sys.score": "good 9", "en-de.esa.seg.score": SEG}).systems[0].scores
    assert (score.values, score.by_people, score.origin) == (VALUES, True, "en-de.esa.seg.score")


def test_two_scores_of_one_name_are_refused():
    with pytest.raises(InputError, match=r"good has two scores named M, from M\.seg\.score and from good\.M\.txt"):
        scored({"M.seg.score": SEG, "good.M.txt": "1\n2\n3\n4\n"})


def test_direction_is_stated_for_a_score_that_exists():
    files = {"M.seg.score": SEG, "N.seg.score": SEG}
    scores = scored(files, options=ReadOptions(lower_is_better=("m",))).systems[0].scores
    assert [score.higher_is_better for score in scores] == [False, None]
    with pytest.raises(InputError, match=r"no score 'TER' \(--lower-is-better\). They have: M, N"):
        scored(files, options=ReadOptions(lower_is_better=("TER",)))


def test_files_in_a_folder_are_read_and_never_taken_for_outputs():
    loose = {
        "M.seg.score": SEG,
        "pred_poor_qe.txt": NUMBERS,
        "pred_comet.json": comet_json(),
        "scores/table.csv": "system,score_T\n" + SEG.replace("\t", ","),
    }
    folder = flat_set() | flat_set("bus") | {f"ferry/{name}": content for name, content in loose.items()}
    bus, ferry = read(Handed(tree(folder)), ReadOptions()).sets
    names = [("good", "M"), ("good", "COMET"), ("good", "T"), ("poor", "qe")]
    assert scores_in(ferry.systems) == dict.fromkeys(names, VALUES)
    assert ([system.name for system in ferry.systems], ferry.warnings) == (["good", "poor"], [])
    assert not scores_in(bus.systems)


@pytest.mark.parametrize("name", ["ferry/scores.txt", "ferry/pred_scores.txt"])
def test_file_in_a_folder_that_does_not_fit_is_named(name):
    folder = flat_set() | {name: NUMBERS}
    (warning,) = scored({}, folder).warnings
    assert warning.startswith(f"Scores were not read. {name}: does not say whose")
    assert scored({name: NUMBERS}, folder, score_system="good").warnings == []


def test_numbers_are_outputs_where_all_outputs_are_numbers():
    folder = {f"sums/{stem}.txt": lines("123") for stem in ("ref", "pred_a", "pred_a_large")}
    assert [system.name for system in scored({}, folder).systems] == ["a", "a_large"]


def test_among_several_sets_a_file_needs_to_name_its_own():
    folder = tree(flat_set() | flat_set("bus"))
    bus, ferry = read(Handed(folder, scores=inputs({"x/bus/M.seg.score": SEG})), ReadOptions()).sets
    assert (scores_in(bus.systems), scores_in(ferry.systems)) == ({("good", "M"): VALUES}, {})
    with pytest.raises(InputError, match="holds the scores of one set, but there are 2"):
        read(Handed(folder, scores=inputs({"M.seg.score": SEG})), ReadOptions())


def test_comet_json_alone_is_a_set():
    dataset = alone("out.json", comet_json(**{"pred_good.txt": GOOD, "poor.de": POOR}))
    assert scores_in(dataset.systems) == {("good", "COMET"): VALUES, ("poor", "COMET"): VALUES}
    assert [output.text for output in dataset.systems[1].outputs] == POOR


@pytest.mark.parametrize(
    ("name", "content", "refusal"),
    [
        ("M.seg.score", SEG + "good\t1\n", "M.seg.score, line 5: has 5 scores for good"),
        ("pred_good.qe.txt", "1\nNaN\n3\n4\n", "line 2: the score must be a finite number"),
        ("comet.json", comet_json(pred_good=POOR), "row 1 scores another text"),
    ],
)
def test_faulty_file_in_a_folder_is_refused_unless_the_folder_is_still_growing(name, content, refusal):
    folder = tree(flat_set() | {f"ferry/{name}": content})
    with pytest.raises(InputError, match=f"{refusal}.* take it out of the folder"):
        read(Handed(folder), ReadOptions())
    (dataset,) = read(Handed(folder, is_growing=True), ReadOptions()).sets
    assert (scores_in(dataset.systems), len(dataset.warnings)) == ({}, 1)


def test_one_number_in_a_folder_is_a_result_and_no_file_of_scores():
    (warning,) = scored({}, flat_set() | {"ferry/good.scores.txt": "34.5\n"}).warnings
    assert "has one number" in warning


@pytest.mark.parametrize(
    ("rows", "refusal"),
    [
        (["source,score_M", *(f'"{text}",1' for text in reversed(SOURCES))], "line 2: has the source .* of example 4"),
        (
            ["system,id,score_M", *(f"good,{id_},1" for id_ in "abcd"), *(f"poor,{id_},1" for id_ in "abdc")],
            "line 8: has the id d at another place for poor than for good",
        ),
    ],
)
def test_table_whose_rows_are_plainly_in_another_order_is_refused(rows, refusal):
    with pytest.raises(InputError, match=refusal):
        scored({"good.csv": lines(rows)})


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("more.csv", "system,id,score_M\nnew,b,2\nnew,a,1\n"),
        ("M.seg.score", "new 1\nnew 2\n"),
    ],
)
def test_scores_may_bring_a_new_system_to_a_set_without_texts(name, content):
    first, more = inputs({"set.csv": "system,id,score_M\nold,a,5\nold,b,6\n", name: content})
    (dataset,) = read(Handed(first, scores=[more]), ReadOptions()).sets
    assert scores_in(dataset.systems) == {("old", "M"): [5, 6], ("new", "M"): [1, 2]}


def test_scores_for_a_reference_make_it_a_system():
    dataset = scored({"QE.seg.score": SEG + SEG.replace("good", "A")})
    assert [(system.name, system.reference) for system in dataset.systems] == [("good", ""), ("poor", ""), ("A", "A")]
    assert scores_in(dataset.systems) == {("good", "QE"): VALUES, ("A", "QE"): VALUES}


def test_a_column_of_yes_and_no_is_read_and_one_with_units_is_refused():
    assert scores_in(scored({"good.csv": "score_ok\nyes\nNo\nno\nyes\n"}).systems) == {("good", "ok"): [1, 0, 0, 1]}
    with pytest.raises(InputError, match="line 2: 'score_b' must be a number, not '4/5'"):
        scored({"good.csv": "score_a,score_b\n" + "1,4/5\n" * 4})

"""Sources and outputs make a set, but a slip in the name of the references does not."""

import pytest

from scoring.errors import InputError
from scoring.evaluation.datasets import score_dataset
from scoring.formats.files import InputFile
from scoring.formats.inputs import ReadOptions
from scoring.formats.reading import Handed, OutputsAlone, Target, read
from tests.fixtures.files import GOOD, POOR, REFERENCES, SOURCES, flat_set, lines, tree

BARE = flat_set(ref_A=None)


def file(name, text):
    return InputFile.from_bytes(name, text.encode())


def table(**columns):
    return lines("\t".join(map(str, row)) for row in [columns, *zip(*columns.values(), strict=True)])


def read_one(handed, **options):
    (dataset,) = read(handed, ReadOptions(**options)).sets
    return dataset


def texts(dataset):
    return {system.name: [output.text for output in system.outputs] for system in dataset.systems}


WIDE = table(source=SOURCES, pred_good=GOOD, pred_poor=POOR)
LONG = table(source=SOURCES * 2, output=GOOD + POOR, model_name=["good"] * 4 + ["poor"] * 4)
OUTPUTS = [file("good.txt", lines(GOOD)), file("poor.txt", lines(POOR))]
NESTED = {"f/source.txt": lines(SOURCES), "f/good/prediction.txt": lines(GOOD), "f/poor/prediction.txt": lines(POOR)}


@pytest.mark.parametrize(
    "handed",
    [
        Handed(tree(BARE | {"ferry/ids.txt": lines("1234"), "ferry/preferences.md": "None."})),
        Handed(tree(NESTED)),
        Handed(tree({"results.tsv": WIDE})),
        Handed(file("wide.tsv", WIDE)),
        Handed(file("long.tsv", LONG)),
        Handed(sources=[file("en.txt", lines(SOURCES))], predictions=OUTPUTS),
        Handed(sources=[file("en.tsv", table(id=range(4), source=SOURCES))], predictions=OUTPUTS),
    ],
    ids=["folder", "nested", "table in a folder", "wide table", "long table", "single files", "table of sources"],
)
def test_sources_and_outputs_make_a_set(handed):
    dataset = read_one(handed)

    assert [(each.sources, each.references) for each in dataset.examples] == [((text,), ()) for text in SOURCES]
    assert (texts(dataset), dataset.reference_names) == ({"good": GOOD, "poor": POOR}, ())


@pytest.mark.parametrize("beside", ["id", "score_judge"])
def test_outputs_make_a_set_beside_ids_or_scores(beside):
    assert texts(read_one(Handed(file("good.tsv", table(**{beside: range(4)}, output=GOOD))))) == {"good": GOOD}


@pytest.mark.parametrize("handed", [Handed(OUTPUTS[0]), Handed(predictions=[file("wide.tsv", WIDE)])])
def test_what_is_given_as_outputs_makes_no_set(handed):
    with pytest.raises(OutputsAlone):
        read_one(handed)


@pytest.mark.parametrize("name", ["refrence_A.txt", "rfe_A.txt", "ref.de", "gold.txt", "test.de", "references/A.txt"])
def test_a_misnamed_file_of_references_is_refused(name):
    with pytest.raises(InputError, match=f"ferry/{name}: may hold the references"):
        read_one(Handed(tree(BARE | {f"ferry/{name}": lines(REFERENCES)})))


def test_references_in_a_folder_below_are_refused():
    with pytest.raises(InputError, match="has no reference file"):
        read_one(Handed(tree(BARE | {"ferry/refs/ref_A.txt": lines(REFERENCES)})))


@pytest.mark.parametrize("name", ["refrence", "German", "ground_truth"])
def test_a_misnamed_column_of_references_is_refused_until_it_is_skipped(name):
    handed = Handed(file("t.tsv", table(source=SOURCES, **{name: REFERENCES}, output=GOOD)))

    with pytest.raises(InputError, match=f"column '{name}', which could hold the references"):
        read_one(handed)
    assert read_one(handed, columns=f"skip={name}").reference_names == ()


def test_a_table_that_is_given_as_gold_needs_references():
    with pytest.raises(InputError, match="no column of references"):
        read_one(Handed(gold=[file("t.tsv", table(source=SOURCES))], predictions=OUTPUTS))


def test_a_stored_set_takes_its_own_table_again_and_another_as_outputs():
    onto = Target("generation", "wide", lambda: read_one(Handed(file("wide.tsv", WIDE))).examples)

    again = read(Handed(file("wide.tsv", WIDE)), ReadOptions(), onto)
    more = read(Handed(file("new.tsv", table(source=SOURCES, output=GOOD))), ReadOptions(), onto)

    assert (list(texts(again.sets[0])), [system.name for system in more.systems]) == (["good", "poor"], ["new"])


def test_scoring_it_says_what_would_help():
    with pytest.raises(InputError, match=r"Add references \(--gold\) or scores from elsewhere \(--scores\)"):
        score_dataset(read_one(Handed(tree(BARE))))

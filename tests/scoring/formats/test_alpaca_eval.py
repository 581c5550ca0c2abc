"""AlpacaEval's outputs have a system for each generator, and join on their instructions."""

import json

import pytest

from scoring.data import Example
from scoring.errors import InputError
from scoring.formats.reading import Handed
from tests.fixtures.files import lines
from tests.scoring.formats.ferry_table import FRENCH, OURS, RIGHT, references, table
from tests.scoring.formats.test_openai_batch import given, in_folder, one_set, onto, scored
from tests.scoring.formats.test_tables import outputs

DATASETS = ["koala", "oasst", "koala"]


def rows(generator, texts, instructions=FRENCH):
    return [
        {"dataset": dataset, "instruction": instruction, "output": text, "generator": generator, "datasplit": "eval"}
        for dataset, instruction, text in zip(DATASETS, instructions, texts, strict=True)
    ]


def saved(*lists):
    return json.dumps([row for own in lists for row in own], indent=2)


BIG, SMALL = rows("big", OURS), rows("small", RIGHT)[::-1]


def test_one_file_is_a_set_with_a_system_for_each_generator():
    dataset = one_set(Handed(*given({"all.json": saved(BIG, SMALL)})))

    assert [(each.sources, each.references, each.tags) for each in dataset.examples] == [
        ((text,), (), (tag,)) for text, tag in zip(FRENCH, DATASETS, strict=True)
    ]
    assert (outputs(dataset), dataset.warnings) == ({"big": OURS, "small": RIGHT}, [])


def test_the_folders_of_several_models_are_one_set_and_their_shared_baseline_one_system():
    files = {"a/model_outputs.json": saved(BIG), "b/model_outputs.json": saved(SMALL[:2])}
    baseline = {f"{folder}/reference_outputs.json": saved(rows("base", FRENCH)) for folder in "ab"}

    (dataset,) = in_folder(files | baseline)

    assert outputs(dataset) == {"big": OURS, "base": FRENCH, "small": [None, *RIGHT[1:]]}
    assert dataset.warnings == [
        "small: examples without an output, which are left out of its scores: 1, first example 1."
    ]


def test_files_with_other_instructions_are_other_sets():
    datasets = in_folder({"fr.json": saved(BIG), "en.json": saved(rows("big", FRENCH, RIGHT))})

    assert {each.name: outputs(each) for each in datasets} == {"en": {"big": FRENCH}, "fr": {"big": OURS}}


def test_without_a_generator_a_system_is_named_after_its_folder():
    files = {f"{name}/model_outputs.json": saved(rows(None, texts)) for name, texts in {"a": OURS, "b": RIGHT}.items()}

    assert outputs(in_folder(files)[0]) == {"a": OURS, "b": RIGHT}


def test_an_instruction_may_come_twice_and_a_null_is_no_output():
    dataset = one_set(Handed(*given({"t.json": saved(rows("big", ["a", None, ""], ["Again"] * 3))})))

    assert outputs(dataset) == {"big": ["a", None, ""]}


@pytest.mark.parametrize("gold", [{"g.csv": table({"question": FRENCH, "answer": OURS})}, {"g.json": saved(BIG)}])
def test_outputs_find_their_references_by_the_instruction(gold):
    dataset = scored(gold, {"t.json": saved(SMALL)})

    assert (references(dataset), outputs(dataset)) == ([(text,) for text in OURS], {"small": RIGHT})


def test_without_instructions_in_the_set_all_files_must_have_one_order():
    assert outputs(scored({"ref.txt": lines(RIGHT)}, {"a.json": saved(BIG)})) == {"big": OURS}
    with pytest.raises(InputError, match="Give the set its instructions"):
        scored({"ref.txt": lines(RIGHT)}, {"a.json": saved(BIG), "b.json": saved(SMALL)})


def test_they_join_a_stored_set_by_its_sources():
    stored, files = [Example((text,)) for text in FRENCH], {"t.json": saved(SMALL, BIG)}

    assert outputs(onto(stored, files)) == {"small": RIGHT, "big": OURS}
    assert outputs(onto(stored, files, system="Small")) == {"Small": RIGHT}
    with pytest.raises(InputError, match=r"holds several systems \(small, big\)"):
        onto(stored, files, system="mine")
    with pytest.raises(InputError, match="has no instruction that is a source of the set"):
        onto([Example((text,)) for text in RIGHT], files)


def test_with_references_added_it_is_a_table():
    content = saved([row | {"reference": text} for row, text in zip(BIG, RIGHT, strict=True)])

    assert references(one_set(Handed(*given({"t.json": content})))) == [(text,) for text in RIGHT]


def test_other_fields_can_be_the_tags():
    handed = Handed(*given({"t.json": saved(BIG)}))

    assert one_set(handed, columns="tag=datasplit,skip=dataset").examples[0].tags == ("eval",)
    with pytest.raises(InputError, match="Their fields are: dataset, datasplit"):
        one_set(handed, columns="tag=split")

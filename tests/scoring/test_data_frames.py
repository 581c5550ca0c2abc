"""DataFrames and Hugging Face datasets go in, and DataFrames come out."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pyarrow
import pytest
from sacrebleu import CHRF

import scoring
from tests.fixtures.files import GOOD, POOR, REFERENCES, flat_set, write_folder

COLUMNS = {"reference": REFERENCES, "pred_good": GOOD, "pred_poor": POOR, "score_stars_good": [1, 2, 3, 4]}


def chrf(outputs, *references):
    return pytest.approx(CHRF().corpus_score(outputs, list(references or [REFERENCES])).score)


def hugging_face(columns):
    import datasets

    return datasets.Dataset.from_dict(columns)


def shuffled_index(columns):
    return pd.DataFrame(columns, index=[7, 3, 9, 1])


@pytest.mark.parametrize("table", [shuffled_index, hugging_face])
def test_their_columns_are_scored_like_lists(table):
    data = table(COLUMNS)

    result = scoring.score("chrf", data["pred_poor"], data["reference"])

    assert result.corpus == chrf(POOR)
    assert list(result.to_pandas()["chrf"]) == [chrf([each], [REFERENCES[at]]) for at, each in enumerate(POOR)]


def test_a_frame_of_references_has_one_in_each_column_and_may_have_gaps():
    references = pd.DataFrame({"a": REFERENCES, "b": [GOOD[0], None, np.nan, None]})

    assert scoring.score("chrf", POOR, references).corpus == chrf(POOR, REFERENCES, [GOOD[0], None, None, None])
    with pytest.raises(scoring.InputError, match=r"scoring\.evaluate"):
        scoring.score("chrf", references, REFERENCES)


@pytest.mark.parametrize(
    "table",
    [shuffled_index, hugging_face, pyarrow.table, dict, lambda columns: pd.DataFrame(columns).to_dict("records")],
)
def test_a_table_is_read_as_its_file_would_be(table):
    frame = scoring.evaluate(table(COLUMNS), "chrf").to_pandas()

    scores = frame[frame["metric"] == "chrf"]
    assert dict(zip(scores["system"], scores["score"], strict=True)) == {"good": chrf(GOOD), "poor": chrf(POOR)}


def test_odd_cells_and_a_named_index_come_through():
    frame = pd.DataFrame(
        {
            "truths": [np.array(["Paris", "paris, France"]), np.array(["1972"])],
            "said": ["Paris.", 1972],
            "when": [pd.Timestamp("2026-01-02"), pd.NaT],
            "topic": pd.array(["places", pd.NA], dtype="string"),
        },
        index=pd.Index(["q1", "q2"], name="id"),
    )

    with pytest.warns(UserWarning, match="not read: 'when'"):
        results = scoring.evaluate(frame, ["exact_match"], columns={"ref": "truths", "pred": "said", "tag": "topic"})

    examples = results.examples()[["id", "output", "tags", "exact_match"]]
    assert examples.to_numpy().tolist() == [["q1", "Paris.", ["places"], 100], ["q2", "1972", [], 100]]


def test_whole_numbers_stay_whole_beside_a_gap_and_any_label_names_a_column():
    frame = pd.DataFrame({0: [56, 7, 3], "ours, greedy": [56, 7, None]})

    examples = scoring.evaluate(frame, "exact_match", columns={"ref": 0, "pred": "ours, greedy"}).examples()

    assert list(examples["exact_match"]) == [100, 100, 0]


def test_the_keys_of_a_dictionary_are_no_references():
    with pytest.raises(scoring.InputError, match="not dictionaries"):
        scoring.score("exact_match", ["Paris"], [{"text": ["Paris"], "answer_start": [0]}])


def test_differences_are_paired_against_one_system():
    right = [f"answer {number}" for number in range(40)]
    table = {"reference": right, "pred_old": right, "pred_new": ["no"] * 20 + right[20:]}

    new = scoring.evaluate(table, "exact_match").to_pandas(against="old").set_index("system").loc["new"]

    assert (new["score"], new["delta"], new["examples"]) == (50, -50, 40)
    assert new["delta_low"] < -50 < new["delta_high"] < 0
    assert new["p_value"] < 0.01


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (pd.DataFrame([["a", "b"]], columns=["reference"] * 2), {}, "two columns named 'reference'"),
        ({"reference": ["a"], "prediction": ["a", "b"]}, {}, "one value for each example"),
        (["a text"], {}, "Give a path"),
        (COLUMNS, {"colums": ""}, "no option 'colums'"),
    ],
)
def test_what_is_no_table_is_refused(data, options, message):
    with pytest.raises(scoring.InputError, match=message):
        scoring.evaluate(data, **options)


def test_only_the_frame_needs_pandas(tmp_path):
    script = (
        "import sys; sys.modules['pandas'] = None; import scoring; results = scoring.evaluate(sys.argv[1], 'wer');"
        "print(results.to_json()[0]['examples']); results.to_pandas()"
    )
    folder = write_folder(tmp_path, flat_set("news"))

    done = subprocess.run([sys.executable, "-c", script, folder], capture_output=True, text=True)

    assert (done.stdout, done.stderr.strip().endswith("pip install pandas")) == ("4\n", True)


def test_a_set_that_lacks_the_baseline_has_no_differences(tmp_path):
    folder = write_folder(tmp_path, flat_set("both", pred_old=POOR) | flat_set("newer"))

    frame = scoring.evaluate(folder, "chrf").to_pandas(against="old").set_index(["set", "system"])

    assert frame.loc[("both", "poor"), "delta"] == 0
    assert frame.loc["newer", "delta"].isna().tolist() == [True, True]

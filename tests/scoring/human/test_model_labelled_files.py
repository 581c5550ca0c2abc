"""A file that is scored without a site keeps a model's ratings out of people's score."""

import pytest

from scoring.data import parts_of
from scoring.formats.files import InputFile
from scoring.human.file_scores import human_scores
from scoring.human.formats.mqm_reader import read_mqm
from scoring.human.formats.records import RatedDataset


@pytest.mark.parametrize(
    ("system", "rater"), [("ours (model-labelled by org/m:7b)", "rater1"), ("ours", "org/m:7b (model-labelled)")]
)
def test_either_mark_is_enough(tmp_path, system, rater):
    rows = [("ours", "rater1", "Minor"), (system, rater, "Major")]
    path = tmp_path / "ratings.tsv"
    path.write_text("".join(f"{a}\td\t1\t1\t{b}\tja\t<v>no</v>\tOther\t{c}\n" for a, b, c in rows))
    rated = read_mqm(InputFile.from_path(path))

    scores = human_scores(RatedDataset(**parts_of(rated.dataset), rated=rated, file=path.name))

    assert {metric.measure: systems["ours"].rows.tolist() for metric, systems in scores.items()} == {
        "mqm": [[1, 1]],
        "mqm_org_m_7b_model-labelled": [[5, 1]],
    }

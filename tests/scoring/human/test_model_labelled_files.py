"""A file that is scored without a site keeps a model's ratings out of people's score."""

import pytest

import scoring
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


def test_a_system_that_the_model_rated_less_is_partial_in_its_column_alone(tmp_path):
    rated = [(system, segment) for system in ("ours", "theirs") for segment in (1, 2)]
    rows = [(*each, "rater1") for each in rated] + [(*each, "m (model-labelled)") for each in rated[1:]]
    path = tmp_path / "ratings.tsv"
    path.write_text("".join(f"{a}\td\t{b}\t{b}\t{c}\tja\t<v>no</v>\tOther\tMinor\n" for a, b, c in rows))

    (report,) = scoring.evaluate(path).reports

    partial = {measure.name: report.partial_in(measure) for measure in report.measures}
    assert partial == {"mqm": {}, "mqm_m_model-labelled": {"ours": 1}}

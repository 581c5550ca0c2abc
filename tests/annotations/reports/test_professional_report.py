"""The professionals' MQM ratings of WMT23, through the doors."""

import csv
import io
import json
import zipfile
from collections import Counter

import numpy as np
import pytest
from sacrebleu.metrics import CHRF
from scipy import stats

from annotations.models import AnnotationSession, Participant
from tests.annotations.reports.helpers import assert_same_report, column, export, imported, report
from tests.fixtures.files import uploaded
from tests.fixtures.uploading import through_page

FILE = "mqm/wmt23_en-de_3raters.tsv"


@pytest.fixture(scope="module")
def expected(shared_data):
    return json.loads((shared_data / "mqm/expected.json").read_text())


@pytest.fixture
def content(shared_data):
    return (shared_data / FILE).read_bytes()


@pytest.fixture
def admin(api, settings):
    settings.MAX_ROWS_STORED_IN_REQUEST = 100_000
    return api("admin")


def assert_as_expected(found, expected):
    agreement = expected["agreement"]
    wanted = {
        "alpha": agreement["krippendorff_alpha_interval_penalty"],
        "nominal_alpha": agreement["krippendorff_alpha_nominal_has_major"],
        "kappa": agreement["cohen_kappa_has_major_mean_of_pairs"],
        "span_f1": agreement["char_f1_micro"],
    }
    assert column(found, "mqm") == pytest.approx(expected["mqm_by_system"], abs=1e-5)
    assert {name: found["agreement"][name] for name in wanted} == pytest.approx(wanted, abs=1e-5)
    assert {(pair["a"], pair["b"]): pair["kappa"] for pair in found["agreement"]["pairs"]} == pytest.approx(
        {(pair["a"], pair["b"]): pair["cohen_kappa_has_major"] for pair in agreement["pairs"]}, abs=1e-5
    )
    assert (found["ratings"], found["items"], len(found["raters"])) == (780, 260, 10)
    assert [sum(each[name] for each in found["raters"].values()) for name in ("checks", "checks_passed")] == [48, 41]


@pytest.mark.exhaustive
def test_the_commands_import_and_export_it_and_the_server_reports_it(installation, shared_data, expected, tmp_path):
    installation.run("import", shared_data / FILE, "--task", "wmt", "--set", "first")
    installation.run("export", "--session", 1, "--format", "mqm", "-o", tmp_path / "again.tsv")
    installation.run("import", tmp_path / "again.tsv", "--task", "wmt")
    assert "There are: 2 (Imported ratings), 1" in installation.run("export", "--session", 9, status=2).stderr
    with installation.serve("--no-workers") as site:
        token = site.run("token", "admin").stdout.strip()
        for session, name in ((1, "first"), (2, "again")):
            assert_as_expected(site.json(f"sessions/{session}/report/", token), expected)
            systems = site.json(f"tasks/wmt/sets/{name}/scores/", token)["systems"]
            scores = {system: own["mqm"]["score"] for system, own in systems.items()}
            assert scores == pytest.approx(expected["mqm_by_system"], abs=1e-5)


def test_the_upload_page_takes_it_with_the_old_header(signed_in, admin, content, expected, run_jobs):
    header = b"system\tdoc\tdoc_id\tseg_id\trater\tsource\ttarget\tcategory\tseverity\tcomment\n"
    saved = b"\xef\xbb\xbf" + (header + content.partition(b"\n")[2]).replace(b"\n", b"\r\n")
    assert through_page(signed_in("admin"), file=uploaded("old.tsv", saved)).response.status_code == 200
    run_jobs()

    assert_as_expected(report(admin, AnnotationSession.objects.get().pk), expected)
    assert list(Participant.objects.values_list("rater__kind", "rater__user")) == [("imported", None)] * 10


def test_metrics_are_compared_with_the_raters_without_the_reference(admin, content, expected, run_jobs, signed_in):
    session = imported(admin, content, reference="refA", metrics="chrf")
    run_jobs()
    rows = [line.split("\t") for line in content.decode().split("\n")[1:] if line and "HOTW-test" not in line]
    texts = {tuple(row[:3]): row[6].replace("<v>", "").replace("</v>", "").rstrip() for row in rows}
    references = {key[1:]: text for key, text in texts.items() if key[0] == "refA"}
    human = {system: -score for system, score in expected["mqm_by_system"].items() if system != "refA"}
    outputs = ([texts[system, *segment] for segment in references] for system in human)
    chrf = [CHRF().corpus_score(each, [list(references.values())]).score for each in outputs]
    same_sign = np.sign(np.subtract.outer(chrf, chrf)) == np.sign(np.subtract.outer(*[list(human.values())] * 2))

    found = report(admin, session)

    assert_as_expected(found, expected)
    assert [
        found["metrics"]["chrf"][name] for name in ("n", "pearson", "kendall", "pairwise_accuracy")
    ] == pytest.approx(
        [
            9,
            stats.pearsonr(chrf, list(human.values())).statistic,
            stats.kendalltau(chrf, list(human.values())).statistic,
            same_sign[np.triu_indices(9, 1)].mean(),
        ],
        abs=1e-5,
    )
    assert (found["metrics"]["chrf"]["items"]["n"], found["estimates"]) == (9 * 26, None)
    # Tau is 0.76 among nine systems and 0.08 among their outputs.
    assert "chrF, for systems" in signed_in("admin").get(f"/sessions/{session}/report/").text


@pytest.mark.parametrize("file_format", ["jsonl", "csv"])
@pytest.mark.exhaustive
def test_its_list_of_labels_imports_again(admin, content, expected, file_format):
    labels = export(admin, imported(admin, content), file_format)
    assert_as_expected(report(admin, imported(admin, labels, f"labels.{file_format}")), expected)


def test_every_export_holds_all_errors(admin, content, expected):
    session = imported(admin, content)
    severities = {name.lower(): expected["counts"]["rows_by_severity"][name] for name in ("Major", "Minor")}

    lines = [json.loads(line) for line in export(admin, session, "jsonl").splitlines()]
    rows = list(csv.DictReader(io.StringIO(export(admin, session, "csv").decode("utf-8-sig"), newline="")))
    for labels in (lines, rows):
        assert Counter(each["severity"] for each in labels) == severities
        assert Counter(each["target"] for each in labels) == {"output": 1216, "source": 118}

    archive, entities = zipfile.ZipFile(io.BytesIO(export(admin, session, "brat"))), 0
    for name in (name for name in archive.namelist() if name.endswith(".ann")):
        text = archive.read(name.removesuffix(".ann") + ".txt").decode()
        for line in (line for line in archive.read(name).decode().split("\n") if line.startswith("T")):
            _, place, marked = line.split("\t")
            start, end = map(int, place.split()[1:])
            assert text[start:end] == marked
            entities += 1
    assert entities == 1216 + 118

    assert_same_report(
        report(admin, imported(admin, export(admin, session, "ratings"), "r.jsonl")), report(admin, session)
    )

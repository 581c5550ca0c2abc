"""Outside scores come in through the upload page, a worker and a watched folder."""

import pytest

from evalhub.benchmarks.models import Score, WatchedFolder
from tests.fixtures.files import GOOD, POOR, flat_set, lines, uploaded, zipped
from tests.fixtures.outside import HIGH, LOW, score_file
from tests.fixtures.uploading import previewed
from tests.importing.test_watching import Rig


def stored():
    scores = Score.objects.exclude(origin="computed")
    return {(str(each.run), each.options["measure"]): each.value for each in scores}


def directions():
    return set(Score.objects.exclude(origin="computed").values_list("options__higher_is_better", flat=True))


def test_the_upload_page_takes_a_set_with_its_scores(task, signed_in, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    files = flat_set() | {"ferry/Err.seg.score": score_file(good=LOW, poor=HIGH)}
    tab = previewed(signed_in("manager"), file=uploaded("sets.zip", zipped(files)), task="mt")

    tab.press("Store and score", lower_is_better="Err")

    assert (stored(), directions()) == ({("good@1", "Err"): 0.25, ("poor@1", "Err"): 0.75}, {False})


def test_a_worker_stores_them_as_the_sender_described_them(task, api, run_jobs, settings, tmp_path):
    settings.MEDIA_ROOT, settings.MAX_ROWS_STORED_IN_REQUEST = tmp_path, 0
    files = {"file": uploaded("sets.zip", zipped(flat_set())), "scores": uploaded("numbers.txt", lines(LOW))}
    said = {"score_name": "Err", "score_system": "poor", "lower_is_better": "Err"}

    assert api("manager").post("/api/v1/tasks/mt/sets/", files | said, format="multipart").json()["job"]
    run_jobs()

    assert (stored(), directions()) == ({("poor@1", "Err"): 0.25}, {False})


@pytest.mark.django_db
def test_a_watched_folder_takes_scores_as_they_come_and_gives_a_new_version_no_old_ones(tmp_path):
    rig = Rig(tmp_path)

    def write(files):
        rig.write(files)
        assert rig.wait()
        return WatchedFolder.objects.get().problems

    write(flat_set())
    assert write({"ferry/A.seg.score": score_file(good=HIGH), "ferry/pred_poor.B.txt": lines(LOW)}) == []
    assert "'late'" in write({"ferry/C.seg.score": score_file(late=LOW)})[0]
    assert write({"ferry/pred_late.txt": lines(GOOD), "ferry/pred_good.txt": lines(POOR)}) == []

    assert stored() == {("good@1", "A"): 0.75, ("poor@1", "B"): 0.25, ("late@1", "C"): 0.25}

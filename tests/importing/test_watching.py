import errno
import os
import shutil

import pytest

from evalhub.benchmarks.models import EvalSet, Run, System, Task, WatchedFolder
from evalhub.importing.services import import_runs
from evalhub.importing.watching import storing
from evalhub.importing.watching.storing import Watch
from evalhub.importing.watching.watcher import FULL_DISK_SECONDS, PATIENT_SECONDS, QUIET_SECONDS, Watcher
from evalhub.scores import scheduling
from scoring.data import Output, Settings, SystemOutputs
from tests.fixtures.files import GOOD, POOR, REFERENCES, SOURCES, flat_set, lines, write_folder

pytestmark = pytest.mark.django_db


class Rig:
    """A watcher on a clock that the test moves."""

    def __init__(self, root, **options):
        self.root, self.now, self.told = root, 0, []
        self.watcher = Watcher(Watch(root, **options), self.told.append, lambda: self.now)

    def write(self, files):
        write_folder(self.root, files)

    def wait(self, seconds=QUIET_SECONDS):
        self.watcher.look()
        self.now += seconds
        return self.watcher.look()


@pytest.fixture
def rig(tmp_path):
    return Rig(tmp_path)


@pytest.fixture
def watching(rig):
    """`ferry` is stored."""
    rig.write(flat_set())
    assert rig.wait()
    return rig


def runs():
    return sorted(str(run) for run in Run.objects.live())


def texts(system, version):
    run = Run.objects.get(system__name=system, version=version)
    return list(run.predictions.order_by("position").values_list("text", flat=True))


def sets():
    return sorted(f"{each.task.slug}/{each.slug}" for each in EvalSet.objects.live())


def problems():
    return {folder.path: folder.problems for folder in WatchedFolder.objects.all() if folder.problems}


def nested(folder):
    return {f"{folder}/reference_A.txt": lines(REFERENCES), f"{folder}/big/prediction.txt": lines(GOOD)}


def test_each_folder_is_a_private_task_in_either_layout(rig):
    rig.write(flat_set() | nested("news/dev") | nested("news/test") | nested("news/2024/dev") | {"README.md": "Hi\n"})
    rig.wait()
    assert sets() == ["ferry/ferry", "news/2024-dev", "news/dev", "news/test"]
    assert not Task.objects.filter(public=True).exists()
    assert problems() == {}


def test_a_folder_without_references_is_a_set_that_is_scored_once_they_come(rig):
    rig.write(flat_set(ref_A=None, pred_poor=POOR[:3]))
    rig.wait()
    assert (runs(), EvalSet.objects.get().metrics) == (["good@1"], [])

    rig.write(flat_set())
    rig.wait()
    assert (runs(), EvalSet.objects.get().metrics) == (["good@1", "poor@1"], ["bleu", "chrf"])


def test_the_root_may_itself_be_a_set(tmp_path):
    write_folder(tmp_path, nested("dev"))
    Rig(tmp_path / "dev").wait()
    assert (sets(), runs()) == (["dev/dev"], ["big@1"])


def test_one_task_may_take_all_sets(tmp_path):
    write_folder(tmp_path, flat_set() | nested("a/dev") | nested("b/dev"))
    Rig(tmp_path, task="all", public=True).wait()
    assert sets() == ["all/a-dev", "all/b-dev", "all/ferry"]
    assert Task.objects.get().public


def test_a_rewritten_file_is_a_new_version_and_a_new_file_a_new_system(watching):
    watching.write({"ferry/pred_poor.txt": lines(REFERENCES), "ferry/pred_third.txt": lines(POOR)})
    watching.wait()
    assert runs() == ["good@1", "poor@1", "poor@2", "third@1"]
    assert (texts("poor", 1), texts("poor", 2)) == (POOR, REFERENCES)
    assert watching.told[-1] == "ferry/ferry: added third; poor is now version 2."


def test_the_same_text_written_again_is_no_version(watching):
    watching.write({"ferry/pred_poor.txt": "\ufeff" + lines(POOR).replace("\n", "\r\n")})
    watching.wait()
    assert runs() == ["good@1", "poor@1"]


def test_a_change_is_seen_even_if_size_and_date_are_kept(watching):
    path = watching.root / "ferry/pred_good.txt"
    before = path.stat()
    path.write_text(lines(GOOD).replace("neun", "zehn"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    watching.wait()
    assert "good@2" in runs()


def test_a_file_written_piece_by_piece_gives_one_whole_version(watching):
    text = lines(REFERENCES)
    for end in range(0, len(text), 7):
        watching.write({"ferry/pred_poor.txt": text[:end]})
        watching.wait(QUIET_SECONDS + 1)
        assert "poor@2" not in runs()
    watching.write({"ferry/pred_poor.txt": text})
    watching.wait()
    assert runs() == ["good@1", "poor@1", "poor@2"]
    assert texts("poor", 2) == REFERENCES
    assert problems() == {}


def test_a_file_without_a_last_line_end_is_taken_after_a_longer_wait(watching):
    watching.write({"ferry/pred_poor.txt": "\n".join(REFERENCES)})
    assert not watching.wait()
    assert watching.wait(PATIENT_SECONDS)
    assert texts("poor", 2) == REFERENCES


def test_a_file_that_changes_while_it_is_read_is_not_stored(watching, monkeypatch):
    read = storing.read_to_store

    def read_while_writing(*arguments):
        found = read(*arguments)
        watching.write({"ferry/pred_poor.txt": lines(GOOD)})
        return found

    watching.write({"ferry/pred_poor.txt": lines(REFERENCES)})
    with monkeypatch.context() as patch:
        patch.setattr(storing, "read_to_store", read_while_writing)
        assert not watching.wait()
    watching.wait()
    assert texts("poor", 2) == GOOD


def test_files_that_keep_growing_hold_up_no_other_system(watching):
    watching.write({"ferry/pred_good.txt": lines(REFERENCES)})
    for step in range(1, 4):
        watching.write({"ferry/pred_poor.txt": lines(POOR[:step]), "ferry/train.log": "loss\n" * step})
        watching.watcher.look()
        watching.now += 1
    assert runs() == ["good@1", "good@2", "poor@1"]


@pytest.mark.database
def test_a_bad_file_and_a_bad_folder_stop_nothing_else_and_say_why(rig):
    rig.write(flat_set(pred_poor=POOR[:3]) | flat_set("bad", src_en=SOURCES[:2]))
    rig.write(flat_set("bare", ref_A=None, src_en=None))
    rig.write(nested("news/dev") | nested("news/test") | {"news/test/reference_A.txt": b"\xff\n"})
    rig.wait()
    assert (sets(), runs()) == (["ferry/ferry", "news/dev"], ["big@1", "good@1"])
    found = problems()
    assert list(found) == ["bad", "bare", "ferry", "news/test"]
    assert found["ferry"][0].startswith("ferry/pred_poor.txt: has 3 lines, but ferry/src_en.txt has 4")
    assert found["bad"][0].startswith("bad/src_en.txt: has 2 lines")
    assert "has no reference file" in found["bare"][0]
    assert found["news/test"][0].startswith("news/test/reference_A.txt, line 1: is not utf-8")
    assert sum("has 3 lines" in line for line in rig.told) == 1

    rig.write(flat_set() | flat_set("bad"))
    shutil.rmtree(rig.root / "bare")
    rig.wait()
    assert list(problems()) == ["news/test"]
    assert "bad/bad" in sets()


@pytest.mark.database
def test_odd_names_and_links_stop_nothing(rig):
    rig.write(flat_set() | flat_set("linked") | flat_set("a b") | flat_set("a-b") | flat_set(os.fsdecode(b"caf\xe9")))
    (rig.root / "ferry/up").symlink_to(rig.root)
    (rig.root / "ferry/last.pt").symlink_to("nowhere")
    (rig.root / "linked/ref_B.txt").symlink_to("nowhere")
    rig.wait()
    assert sets() == ["a-b/a-b", "ferry/ferry"]
    assert list(problems()) == ["a-b", "caf\\udce9", "linked"]
    assert "would be the same set as a b" in problems()["a-b"][0]


def test_references_alone_make_no_set_since_they_may_be_unfinished(rig):
    rig.write({"ferry/ref_A.txt": lines(REFERENCES[:2])})
    rig.wait()
    assert problems() == {"ferry": ["Waiting for the first outputs."]}
    rig.write(flat_set())
    rig.wait()
    assert EvalSet.objects.get().size == 4


def references():
    return list(EvalSet.objects.get().examples.order_by("position").values_list("references", flat=True))


def test_a_deleted_reference_stays(rig):
    rig.write(flat_set(ref_B=POOR))
    rig.wait()
    stored = references()
    (rig.root / "ferry/ref_B.txt").unlink()
    rig.write({"ferry/pred_third.txt": lines(POOR)})
    rig.wait()
    assert (references(), EvalSet.objects.get().revision, runs()) == (stored, 1, ["good@1", "poor@1", "third@1"])


@pytest.fixture
def waiting(watching):
    """The address at which a manager decides about a changed line of the reference."""
    watching.write({"ferry/ref_A.txt": lines(GOOD), "ferry/pred_third.txt": lines(POOR)})
    watching.wait()
    return f"/tasks/ferry/ferry/waiting-gold/{EvalSet.objects.get().waiting_gold.get().pk}/"


@pytest.mark.database
def test_a_changed_reference_waits_and_holds_up_no_system(watching, waiting, api, signed_in):
    assert "waiting for a decision: 1 line differs from the stored reference 'A'" in watching.told[-1]
    watching.write({"ferry/pred_poor.txt": lines(GOOD)})
    Rig(watching.root).wait()
    assert (references(), runs()) == ([[text] for text in REFERENCES], ["good@1", "poor@1", "poor@2", "third@1"])
    (folder,) = api("admin").get("/api/v1/folders/problems/").json()["results"]
    assert "waiting for a decision" in folder["problems"][0]
    assert "waiting for a decision" in signed_in("admin").get("/").text
    assert waiting in signed_in("admin").get("/tasks/ferry/ferry/").text


def test_a_manager_takes_the_waiting_change_and_a_stale_tab_is_told(watching, waiting, signed_in):
    client = signed_in("admin")
    client.post(waiting, {"decision": "replace"})
    assert "no longer waiting" in client.post(waiting, {"decision": "keep"}, follow=True).text
    Rig(watching.root).wait()
    assert (references(), EvalSet.objects.get().replaced_gold.count()) == ([[text] for text in GOOD], 1)
    assert WatchedFolder.objects.get().unstored == []


def test_a_manager_turns_the_waiting_change_down(watching, waiting, api):
    address = "/api/v1/tasks/ferry/sets/ferry/waiting-gold/"
    (change,) = api("admin").get(address).json()["results"]
    assert api("admin").post(f"{address}{change['id']}/", {"decision": "keep"}).json() == {"changes": []}
    Rig(watching.root).wait()
    assert (references(), WatchedFolder.objects.get().unstored) == ([[text] for text in REFERENCES], [])


def test_a_change_that_is_undone_in_the_folder_waits_no_longer(watching, waiting):
    watching.write({"ferry/ref_A.txt": lines(REFERENCES)})
    watching.wait()
    assert WatchedFolder.objects.get().unstored == []


def test_earlier_outputs_written_again_are_no_version(watching):
    for texts in (GOOD, POOR):
        watching.write({"ferry/pred_poor.txt": lines(texts)})
        watching.wait()
    assert runs() == ["good@1", "poor@1", "poor@2"]
    assert watching.told[-1].endswith("poor is version 1 again; version 2 stays the newest.")


def test_a_folder_that_does_not_fit_is_tried_again(rig, monkeypatch):
    def no_room(rows):
        raise OSError(errno.ENOSPC, "No space left on device")

    rig.write(flat_set())
    with monkeypatch.context() as patch:
        patch.setattr("evalhub.importing.bulk.require_room", no_room)
        rig.wait()
    assert (Task.objects.count(), problems()["ferry"][0][:17]) == (0, "The disk is full.")
    rig.wait(FULL_DISK_SECONDS)
    assert (sets(), problems()) == (["ferry/ferry"], {})


def test_what_is_deleted_stays_on_the_site(watching):
    shutil.rmtree(watching.root / "ferry")
    watching.wait()
    assert (sets(), runs()) == (["ferry/ferry"], ["good@1", "poor@1"])


def test_a_restart_overrules_no_upload_but_sees_what_changed_meanwhile(watching):
    uploaded = SystemOutputs("good", [Output(text) for text in POOR])
    import_runs(eval_set=EvalSet.objects.get(), systems=[uploaded], user=None)
    watching.write({"ferry/pred_poor.txt": lines(GOOD)})
    Rig(watching.root).wait()
    assert runs() == ["good@1", "good@2", "poor@1", "poor@2"]


def test_new_outputs_leave_what_a_manager_has_changed(rig):
    rig.write(flat_set() | {"ferry/__vizseq_cfg__.json": '{"metrics": ["bleu"]}'})
    rig.wait()
    scheduling.configure_set(eval_set=EvalSet.objects.get(), metrics=["chrf"], settings=Settings())
    Task.objects.update(slug="boats")
    EvalSet.objects.update(slug="dev")
    System.objects.filter(name="good").update(archived=True)
    rig.write({"ferry/pred_poor.txt": lines(GOOD), "ferry/pred_good.txt": lines(POOR)})
    rig.wait()
    assert (sets(), runs(), problems()) == (["boats/dev"], ["poor@1", "poor@2"], {})
    assert EvalSet.objects.get().metrics == ["chrf"]


def test_an_open_ie_folder_is_watched_too(rig):
    sentence = "Ada wrote notes ."
    rig.write({"ie/gold.carb.tsv": f"{sentence}\twrote\tAda\tnotes\n"})
    for argument in ("notes", "notes ."):
        rig.write({"ie/systems/mine.txt": f"{sentence}\t0.9\twrote\tAda\t{argument}\n"})
        rig.wait()
    assert problems() == {}
    assert (Task.objects.get().kind, runs()) == ("oie", ["mine@1", "mine@2"])


@pytest.mark.parametrize(
    ("name", "seen"), [("admin", ["bad", "mt"]), ("manager", ["mt"]), ("viewer", []), ("outsider", [])]
)
def test_reasons_are_shown_to_those_who_can_act(rig, signed_in, api, name, seen):
    rig.write(flat_set("mt", pred_poor=POOR[:3]) | flat_set("bad", src_en=SOURCES[:2]))
    rig.wait()
    home, own = (signed_in(name).get(path).text for path in ("/", "/tasks/mt/mt/"))
    assert [folder for folder in ("bad", "mt") if f"<p>{folder}/" in home] == seen
    assert ("pred_poor.txt: has 3 lines" in own) == bool(seen)
    assert [each["path"] for each in api(name).get("/api/v1/folders/problems/").json()["results"]] == seen


def test_a_refused_file_is_told_without_saying_that_nothing_has_changed(watching):
    watching.told.clear()
    watching.write({"ferry/pred_good.txt": lines(POOR[:-1])})
    watching.wait()
    assert [line.partition(",")[0] for line in watching.told] == ["Not stored"]

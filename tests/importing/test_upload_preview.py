"""The upload page shows what it read before it stores anything, and REST says the same."""

from collections import defaultdict
from dataclasses import make_dataclass
from datetime import timedelta
from unicodedata import normalize

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.utils import timezone

from evalhub.benchmarks.models import EvalSet, Job, PendingUpload, Run, Task, WatchedFolder
from evalhub.importing import column_choices, parsed_copies, pending, uploads
from evalhub.importing.debris import clear_debris
from evalhub.jobs import queue
from tests.fixtures.correction import mixed_tree
from tests.fixtures.files import GOOD, REFERENCES, SOURCES, flat_set, lines, uploaded, zipped
from tests.fixtures.tabs import Tab
from tests.fixtures.uploading import previewed, through_page

SETS, STORE = "/api/v1/tasks/mt/sets/", "Store and score"
SHEET = "English,German,Ours\none,eins,einz\n"


@pytest.fixture(autouse=True)
def _own_storage(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path


@pytest.fixture
def manager(task, signed_in):
    return signed_in("manager")


@pytest.fixture
def parses(monkeypatch):
    """The options of each time that an upload was parsed."""
    calls, parse = [], uploads.parse
    monkeypatch.setattr(uploads, "parse", lambda handed, options: calls.append(options) or parse(handed, options))
    return calls


@pytest.fixture
def run_jobs():
    """Only the imports, since no score is looked at here."""
    return lambda: [queue.execute(job.pk) for job in Job.objects.filter(action="import")]


def ferry(**changes):
    return uploaded("sets.zip", zipped(flat_set(**changes)))


def texts(tab, selector):
    return [" ".join(each.get_text(" ").split()) for each in tab.page.select(selector)]


def with_options(tab, **options):
    """As the page asks again when a field has changed."""
    address, fields = tab.form(STORE)
    return Tab(tab.client, address, tab.client.get(address, fields | options))


def waiting_files():
    return default_storage.listdir("uploads")[1]


def test_what_was_read_is_shown_and_nothing_is_stored_until_it_is_confirmed(manager):
    tab = previewed(manager, file=ferry())
    figures = ["Examples 4", "Systems 2 good, poor", "References 1 A", "Tags 2"]
    assert texts(tab, ".figures div") == [*figures, "Language – not named", "Tokeniser 13a"]
    assert texts(tab, ".read-set tbody tr:nth-child(3) td") == [
        "3",
        SOURCES[2],
        REFERENCES[2],
        GOOD[2],
        "empty",
        "empty",
    ]
    assert {"ferry/ref_A.txt Plain lines", "ferry/src_en.txt Sources"} <= set(texts(tab, "#files tr"))
    assert (Task.objects.count(), EvalSet.objects.count(), Run.objects.count()) == (1, 0, 0)

    assert tab.press(STORE).address == "/tasks/ferry/ferry/"
    assert (Run.objects.count(), waiting_files()) == (2, [])


def test_a_table_with_unclear_columns_is_shown_with_a_role_to_choose_for_each(manager):
    tab = previewed(manager, file=uploaded("sheet.csv", SHEET))
    assert texts(tab, ".table-columns tbody td") == ["one", "eins", "einz"]
    chosen = [
        select.find("option", string=role)["value"]
        for select, role in zip(
            tab.page.select(".table-columns select"), ("Source", "Reference", "Output"), strict=True
        )
    ]
    settled = with_options(tab, columns=",".join(chosen))
    assert texts(settled, ".read-set th") == ["#", "Source English", "Reference German", "Output Ours"]
    assert texts(settled, ".table-columns option[selected]") == ["Source", "Reference", "Output"]
    assert settled.press(STORE).address == "/tasks/sheet/sheet/"


def test_a_file_in_another_unicode_form_is_noted(manager, task, api):
    def files():
        text = "un café très fort\n"
        return {"gold": uploaded("ref.txt", text), "pred": uploaded("mac.txt", normalize("NFD", text))}

    note = "The outputs of mac are in another Unicode form, and were normalised to NFC for scoring."
    assert texts(previewed(manager, **files()), ".read-set .warning") == [note]
    assert api("manager").post(SETS, files()).json()["read"][0]["warnings"] == [note]

    # As a set from 0.1.0, whose texts are scored as they came.
    EvalSet.objects.update(unicode_form="")
    assert texts(previewed(manager, task="mt", **files()), ".read-set .warning") == []


def test_a_format_that_a_refusal_offers_has_a_button(manager):
    tab = previewed(manager, gold=uploaded("judged.qrels", "1 0 d1 1\n1 0 d2 0\n"), task="mt")
    (button,) = tab.page.select("#refusal button")
    assert ("--" in tab.text, button["data-sets"], button.text) == (False, "gold_format", "Plain lines")
    assert texts(tab, ".first-lines span") == ["1 0 d1 1", "1 0 d2 0"]
    assert texts(with_options(tab, gold_format=button["value"]), ".read-set .cell") == ["1 0 d1 1", "1 0 d2 0"]


def test_a_file_in_another_encoding_is_read_again_without_being_sent_again(manager):
    tab = previewed(manager, gold=uploaded("ref.txt", "Fähre\n".encode("cp1252")))
    assert "(under “Encoding”)" in texts(tab, "#refusal .notice")[0]
    assert tab.page.select_one("#refusal input")["data-sets"] == "encoding"
    assert texts(with_options(tab, encoding="cp1252"), ".read-set .cell") == ["Fähre"]


def test_loose_files_of_any_name_are_given_their_roles_there(manager):
    tab = previewed(manager, file=[uploaded("test.de", lines(REFERENCES)), uploaded("mine.de", lines(GOOD))])
    asked = ["Say what these files hold: choose a role for each one under “Files”."]
    assert texts(tab, "#refusal") == texts(with_options(tab, role=["gold", "file"]), "#refusal") == asked
    with_options(tab, role=["gold", "pred"]).press(STORE)
    assert [run.system.name for run in Run.objects.all()] == ["mine"]


def test_outputs_alone_are_pointed_to_their_sets_page(manager):
    assert "go to “Add a system”" in texts(previewed(manager, file=uploaded("mine.de", lines(GOOD))), "#refusal")[0]


def test_what_storing_would_refuse_is_said_beside_what_was_read(manager, eval_set):
    tab = previewed(manager, file=ferry(ref_A=GOOD), task="mt")
    assert tab.page.select_one("#refusal input")["data-sets"] == "replace_references"
    assert texts(tab, ".figures div")[0] == "Examples 4"
    assert "Adds to the stored set" in with_options(tab, replace_references="on").text

    taken = with_options(tab, task="", task_name="mt")
    assert taken.page.select_one("#refusal input")["data-sets"] == "task_name"
    assert (taken.press(STORE).response.status_code, Task.objects.count()) == (400, 1)


def test_each_tab_stores_what_it_shows_and_a_stale_one_changes_nothing(manager):
    first = with_options(previewed(manager, file=ferry()), lang="de")
    second = with_options(first, lang="zh", task_name="other")
    first.press(STORE)
    for button in (STORE, "Discard"):
        stale = second.press(button)
        assert (stale.address, "stored already" in stale.text) == ("/tasks/ferry/ferry/", True)
    assert list(EvalSet.objects.values_list("task__slug", "lang")) == [("ferry", "de")]


def test_nobody_else_sees_stores_or_discards_it(manager, signed_in):
    tab = previewed(manager, file=ferry())
    for other in (signed_in("admin"), signed_in("outsider")):
        answers = [other.get(tab.address), other.post(tab.address), other.post(tab.address, {"discard": ""})]
        assert [answer.url for answer in answers] == ["/upload/"] * 3
    assert "no-store" in tab.response["Cache-Control"]
    assert tab.press(STORE).address == "/tasks/ferry/ferry/"


def test_it_is_not_compared_with_the_gold_of_a_task_that_its_sender_does_not_manage(eval_set, signed_in):
    tab = with_options(previewed(signed_in("submitter"), file=ferry(ref_A=GOOD)), task="mt")
    assert texts(tab, "#refusal .notice")[0].startswith("Task: Select a valid choice.")


@pytest.mark.database
def test_the_files_go_when_it_is_discarded_abandoned_or_one_of_too_many(manager, monkeypatch):
    assert "was discarded" in previewed(manager, file=ferry()).press("Discard").text
    assert waiting_files() == []

    monkeypatch.setattr(pending, "MAX_PER_USER", 1)
    older, newer = previewed(manager, file=ferry()), previewed(manager, file=ferry())
    assert "has expired" in older.press(STORE).text
    clear_debris()
    assert len(waiting_files()) == 2  # The zip, and what it was read as.

    PendingUpload.objects.update(used_at=timezone.now() - timedelta(hours=25))
    clear_debris()
    assert (waiting_files(), "has expired" in newer.press(STORE).text) == ([], True)


def test_a_large_upload_is_parsed_once_from_the_page_to_the_workers(manager, parses, settings, run_jobs):
    settings.MAX_ROWS_STORED_IN_REQUEST = 0
    tab = previewed(manager, file=uploaded("tree.zip", zipped(mixed_tree())))
    with_options(tab, task_name="t", public="on").press(STORE)
    assert Job.objects.filter(action="import").count() == 4
    run_jobs()
    assert (len(parses), Job.objects.failed().count(), waiting_files()) == (1, 0, [])
    assert set(EvalSet.objects.live().values_list("task__kind", flat=True)) == {"wsc", "sec", "sedw", "seds"}


def test_its_name_metrics_and_tokeniser_are_chosen_without_parsing_again(manager, parses, settings, run_jobs):
    settings.MAX_ROWS_STORED_IN_REQUEST = 0
    tab = previewed(manager, gold=uploaded("ref.txt", lines(REFERENCES)), pred=uploaded("ours.txt", lines(GOOD)))
    tab = with_options(tab, set_name="draft", metrics=["wer"], tokenize="intl")
    with_options(tab, set_name="dev", metrics=["ter"], tokenize="char").press(STORE)
    run_jobs()
    assert list(EvalSet.objects.live().values_list("slug", "metrics", "tokenize")) == [("dev", ["ter"], "char")]
    assert len(parses) == 1


def test_a_sets_name_that_changes_a_systems_is_obeyed(manager):
    tuples = "Ann met Bob .\tmet\tAnn\tBob\n"
    outputs = uploaded("web.mine.txt", "Ann met Bob .\t1.0\tmet\tAnn\tBob\n")
    tab = previewed(manager, gold=uploaded("gold.tsv", tuples), pred=outputs, kind="oie", gold_format="carb")
    assert "Systems 1 web.mine" in texts(tab, ".figures div")
    assert "Systems 1 mine" in texts(with_options(tab, set_name="web"), ".figures div")


@pytest.fixture
def queued(task, api, settings):
    settings.MAX_ROWS_STORED_IN_REQUEST = 0
    return lambda: Job.objects.get(pk=api("manager").post(SETS, {"file": ferry(), "lang": "de"}).json()["job"])


def test_over_rest_too(queued, parses, run_jobs):
    queued()
    run_jobs()
    assert (len(parses), Run.objects.live().count(), waiting_files()) == (1, 2, [])


def test_a_copy_that_the_site_has_not_signed_is_not_loaded(queued, parses, run_jobs):
    name = queued().params["parsed"]
    with default_storage.open(name) as copy:
        changed = copy.read().replace(b"warmen", b"kalten")
    default_storage.delete(name)
    default_storage.save(name, ContentFile(changed))
    run_jobs()
    assert (len(parses), EvalSet.objects.get().examples.get(position=1).references) == (2, [REFERENCES[1]])


def test_nor_is_one_from_before_an_update_changed_the_fields_of_a_set(queued, parses, run_jobs, monkeypatch):
    queued()
    monkeypatch.setattr(parsed_copies, "Settings", make_dataclass("Settings", ["other"]))
    run_jobs()
    assert (len(parses), Run.objects.live().count()) == (2, 2)


def test_a_job_of_the_earlier_release_reads_its_files(queued, run_jobs):
    job = queued()
    options = dict.fromkeys(
        ["encoding", "gold_format", "pred_format", "tokenize", "columns", "source_lang", "kind"], ""
    )
    options |= {"lang": "de", "metrics": ["ter"], "remove_bpe": False}
    told = {"kind": "generation", "set": "old", "reference": "", "hide_references": False}
    Job.objects.filter(pk=job.pk).update(params={"files": job.params["files"], "options": options, **told})
    run_jobs()
    assert list(EvalSet.objects.live().values_list("slug", "lang", "metrics")) == [("old", "de", ["ter"])]


def test_a_dry_run_says_what_an_import_says_and_stores_nothing(task, api):
    def post(address, **fields):
        return api("manager").post(address, {"file": uploaded("sheet.csv", SHEET), **fields})

    options = {"columns": "src=English,ref=German,pred=Ours", "lang": "zh"}
    tried = [post(SETS, **options, dry_run="true"), post(f"{SETS}?dry_run=true", **options)]
    new = post("/api/v1/imports/", **options, dry_run="true")
    assert [answer.status_code for answer in (*tried, new)] == [200] * 3
    assert (Task.objects.count(), EvalSet.objects.count(), Job.objects.count()) == (1, 0, 0)

    (read,) = tried[0].json()["read"]
    assert (read["examples"], read["systems"], read["references"], read["tokenizer"]) == (
        1,
        {"Ours": 1},
        ["German"],
        "zh",
    )
    assert [column["texts"] for column in read["first_rows"]] == [["one"], ["eins"], ["einz"]]
    assert new.json()[0]["read"] == post(SETS, **options).json()["read"] == [read]
    assert "is taken" in post("/api/v1/imports/", **options, task="mt", dry_run="true").json()["detail"]


def test_rest_names_its_own_fields(task, api):
    refusal = api("manager").post(SETS, {"gold": uploaded("a (--lang).txt", "Fähre\n".encode("cp1252"))}).json()
    assert refusal["detail"].startswith("a (--lang).txt") and refusal["detail"].endswith("(`encoding`).")


def test_adding_a_system_says_what_it_read(eval_set, api, signed_in):
    fields = {"system": "mine", "dry_run": "true", "file": uploaded("out.txt", lines(GOOD))}
    tried = api("submitter").post(f"{SETS}ferry/runs/", fields)
    read = [{"system": "mine", "outputs": 4, "formats": {"out.txt": "plain lines"}}]
    assert (tried.status_code, tried.json()["read"], Run.objects.count()) == (200, read, 2)

    tab = Tab(signed_in("submitter"), "/tasks/mt/ferry/runs/")
    added = tab.press("Upload and score", system="mine", file=uploaded("out.txt", lines(GOOD)))
    assert "Read out.txt as plain lines. mine: 4 outputs." in added.text


def test_a_failed_import_names_the_upload_pages_field(queued, signed_in, store, run_jobs):
    job = queued()
    store(flat_set(ref_A=GOOD))
    run_jobs()
    page = Tab(signed_in("manager"), job.get_absolute_url())
    assert "(under “Replace changed references” on the upload page)" in page.text


def test_users_text_stays_text(manager):
    tab = through_page(manager, file=uploaded("<b>.csv", "<i>x</i>,<u>\n<script>,2\n"))
    assert (tab.response.status_code, tab.page.select("#preview :is(b, u, script, th i)")) == (400, [])
    assert texts(tab, ".table-columns .cell") == ["<script>", "2"]


def test_the_columns_of_a_large_json_table_are_parsed_for_the_page_only_on_request(manager, monkeypatch):
    monkeypatch.setattr(column_choices, "_QUICKLY_PARSED_BYTES", 10)
    tab = previewed(manager, file=uploaded("sheet.json", '[{"reference": "eins", "prediction": "einz"}]'))
    button = tab.page.select_one(".table-columns button")
    assert texts(tab, ".table-columns td") == []
    assert texts(with_options(tab, **{button["data-sets"]: button["value"]}), ".table-columns td") == ["eins", "einz"]


def test_a_set_that_cannot_be_copied_is_read_again(manager, monkeypatch):
    read = uploads.parse

    def as_a_plugin_might(handed, options):
        reading = read(handed, options)
        reading.sets[0].report = defaultdict(lambda: 0, skipped=1)
        return reading

    monkeypatch.setattr(uploads, "parse", as_a_plugin_might)
    through_page(manager, file=ferry())
    assert EvalSet.objects.live().get().report == {"skipped": 1}


def test_a_watched_folders_problem_names_the_upload_pages_field(task, signed_in, api):
    WatchedFolder.objects.create(root="/runs", path="dev", problems=["ref.txt: Name its encoding (--encoding)."])
    assert "Name its encoding (under “Encoding” on the upload page)." in Tab(signed_in("admin"), "/").text
    (folder,) = api("admin").get("/api/v1/folders/problems/").json()["results"]
    assert folder["problems"] == ["ref.txt: Name its encoding."]


def test_vizseqs_upload_names_its_own_field(task, api):
    for references, status in ((REFERENCES, 303), (GOOD, 400)):
        answer = api("manager").post("/upload", {"file1": ferry(ref_A=references)})
        assert answer.status_code == status
    assert "(`replace_references=true`)" in answer.json()["detail"]


def test_a_doubt_between_kinds_has_a_button_for_each_and_names_their_field_once(manager):
    tab = previewed(manager, gold=uploaded("correct.txt", "a test\n"), source=uploaded("corrupt.txt", "a tset\n"))
    assert {button["value"] for button in tab.page.select("button[data-sets=kind]")} >= {"wsc", "sec"}
    assert tab.text.count("(under “Kind”)") == 1
    assert texts(with_options(tab, kind="sec"), ".read-set .badge") == ["Spelling error correction"]


def test_scores_may_be_sent_beside_a_zip(task, api):
    files = {"file": uploaded("sets.zip", zipped(flat_set())), "scores": uploaded("good.QE.txt", "1\n2\n3\n4\n")}
    assert api("manager").post(SETS, files, format="multipart").status_code == 201
    assert Run.objects.get(system__name="good").scores.get(metric="outside").value == 2.5

import html
import re
from urllib.parse import parse_qs, urlsplit

import pytest
from click.testing import CliRunner

from evalhub.benchmarks.models import EvalSet, Job
from evalhub.cli.baseline import baseline
from scoring.translation import retrying
from scoring.translation.links import google_code, translation_link
from tests.fixtures.files import SOURCES, flat_set
from tests.fixtures.google import KEY, refusal, running_google, translated

API = "/api/v1/tasks/mt/sets/ferry/"
FIRST = "examples/0/sources/0/translation/"


@pytest.fixture
def pauses(monkeypatch):
    """The client's clock moves only by its pauses, which take no time."""
    taken = []
    monkeypatch.setattr(retrying, "sleep", taken.append)
    monkeypatch.setattr(retrying, "monotonic", lambda: sum(taken))
    return taken


@pytest.fixture
def google(monkeypatch, pauses):
    with running_google() as server:
        for name, value in server.env.items():
            monkeypatch.setenv(name, value)
        yield server


@pytest.fixture
def ferry(store):
    def make(source_lang="en", lang="de", **files):
        found = store(flat_set(**files), lang=lang)
        EvalSet.objects.filter(pk=found.pk).update(source_lang=source_lang)
        return found

    return make


@pytest.fixture
def run_baseline(api, run_jobs):
    def run():
        job = api("manager").post(API + "baselines/", {"name": "google-translate"}).json()
        run_jobs()
        return Job.objects.get(pk=job["id"])

    return run


def only_sources(sources):
    return {"src_en": sources, "ref_A": ["x"] * len(sources), "pred_good": None, "pred_poor": None, "tag_topic": None}


def stored_outputs(eval_set):
    run = eval_set.runs.get(system__name="google-translate")
    return list(run.predictions.order_by("position").values_list("text", flat=True))


def links(page):
    found = re.findall(r'href="(https://translate\.google\.com/[^"]*)"', page.text)
    return [parse_qs(urlsplit(html.unescape(address)).query) for address in found]


@pytest.mark.parametrize(
    ("lang", "code"),
    {
        "DE": "de",
        "deu_Latn": "de",
        "zh": "zh-CN",
        "zho_Hant": "zh-TW",
        "pt_PT": "pt-PT",
        "nob": "no",
        "mni_Mtei": "mni-Mtei",
        "kok": "gom",
        "ms-Arab": "ms-Arab",
        "zsm_Latn": "ms",
        "pan_Guru": "pa",
        "pa_Arab_PK": "pa-Arab",
        "pnb": "pa-Arab",
        "pbt_Arab": "ps",
        "quy_Latn": "qu",
        "": "",
        "a b": "",
    }.items(),
)
def test_language_codes_are_spelled_as_google_spells_them(lang, code):
    assert google_code(lang) == code


def test_a_link_to_a_long_text_is_cut_between_characters():
    assert parse_qs(urlsplit(translation_link("語" * 9000)).query) == {"sl": ["auto"], "text": ["語" * 1666]}


def test_without_a_key_every_source_has_a_link_and_no_button(ferry, signed_in):
    sources = ['a & b? #1 "x" <i>', "", *SOURCES[2:]]
    ferry(src_en=sources)
    page = signed_in("viewer").get("/tasks/mt/ferry/examples/")

    assert links(page) == [{"sl": ["en"], "tl": ["de"], "text": [text]} for text in sources if text]
    assert FIRST not in page.text
    assert links(signed_in("viewer").get("/tasks/mt/ferry/compare/"))


def test_a_set_in_one_language_is_translated_into_the_readers(ferry, signed_in):
    ferry(lang="en")
    page = signed_in("viewer").get("/tasks/mt/ferry/examples/", headers={"Accept-Language": "fr-CH,en;q=0.5"})
    assert links(page)[0]["tl"] == ["fr"]


@pytest.mark.database
def test_only_a_click_sends_and_the_answer_is_cached_for_everyone(google, ferry, signed_in, api):
    ferry()
    viewer = signed_in("viewer")
    assert FIRST in viewer.get("/tasks/mt/ferry/examples/").text
    assert viewer.get(f"/tasks/mt/ferry/{FIRST}").status_code == 405
    assert google.requests == []

    assert html.escape(translated(SOURCES[0])) in viewer.post(f"/tasks/mt/ferry/{FIRST}").text
    assert api("manager").post(API + FIRST).json() == {"text": translated(SOURCES[0]), "lang": "de"}
    assert google.requests == [{"q": [SOURCES[0]], "source": "en", "target": "de", "format": "text"}]


def test_another_language_is_not_answered_from_the_cache(google, ferry, api):
    found = ferry()
    api("viewer").post(API + FIRST)
    EvalSet.objects.filter(pk=found.pk).update(lang="ja")
    assert api("viewer").post(API + FIRST).json()["text"] == translated(SOURCES[0], "ja")


def test_visitors_of_a_public_task_get_the_link_but_cannot_spend_the_quota(google, ferry, task, signed_in, api):
    ferry()
    task.public = True
    task.save()
    page = signed_in("outsider").get("/tasks/mt/ferry/examples/")

    assert (len(links(page)), FIRST in page.text) == (4, False)
    assert [api(who).post(API + FIRST).status_code for who in ("anonymous", "outsider", "annotator")] == [401, 403, 403]
    assert signed_in("outsider").post(f"/tasks/mt/ferry/{FIRST}").status_code == 403
    assert api("submitter").post(API + "baselines/", {"name": "google-translate"}).status_code == 403
    assert google.requests == []


@pytest.mark.parametrize("place", ["4/sources/0", "0/sources/1", f"{10**30}/sources/0"])
def test_a_source_that_does_not_exist_is_not_found(google, ferry, api, place):
    ferry()
    assert api("viewer").post(f"{API}examples/{place}/translation/").status_code == 404


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (refusal(403, "Daily Limit Exceeded"), "daily quota is used up"),
        (refusal(403, "User Rate Limit Exceeded"), "Try again in a minute"),
        (refusal(403, f"Consumer api_key:{KEY} has been suspended."), "status 403: Consumer api_key:… has been"),
        ((503, "down"), "status 503: Service Unavailable"),
        ((200, {"data": {"translations": []}}), "does not hold one translation for each"),
    ],
)
def test_a_refusal_is_shown_in_place_and_not_cached(google, ferry, signed_in, answer, message):
    ferry()
    google.scripted = dict.fromkeys(range(1, 10), answer)
    first = signed_in("viewer").post(f"/tasks/mt/ferry/{FIRST}")
    google.scripted = {}
    second = signed_in("viewer").post(f"/tasks/mt/ferry/{FIRST}")

    assert (first.status_code, message in first.text) == (200, True)
    assert html.escape(translated(SOURCES[0])) in second.text


@pytest.mark.parametrize(
    "answer",
    [
        refusal(429, "Resource has been exhausted"),
        refusal(403, "User Rate Limit Exceeded"),
        (403, {"error": {"message": "Slow down", "errors": [{"reason": "rateLimitExceeded"}]}}),
        refusal(500, "Internal error"),
        (503, "down"),
        (None, "no answer"),
    ],
)
def test_what_may_pass_is_tried_again(google, ferry, api, answer):
    ferry()
    google.scripted = {1: answer, 2: answer}
    assert api("viewer").post(API + FIRST).json()["text"] == translated(SOURCES[0])


@pytest.mark.parametrize(
    "answer",
    [refusal(400, "Invalid Value"), refusal(403, "Daily Limit Exceeded"), refusal(429, "Characters per day exceeded")],
)
def test_what_waiting_cannot_mend_is_not_tried_again(google, ferry, run_baseline, answer):
    ferry()
    google.scripted[1] = answer
    assert (run_baseline().state, len(google.requests)) == (Job.State.FAILED, 1)


def test_the_baseline_waits_ever_longer_and_then_gives_up(google, ferry, run_baseline, pauses):
    ferry()
    google.scripted = dict.fromkeys(range(1, 50), (503, "down"))
    assert "status 503" in run_baseline().reason
    assert list(map(int, pauses)) == [1, 2, 4, 8, 16, 32, 32, 32]


def test_the_baseline_waits_as_long_as_google_asks(google, ferry, run_baseline, pauses):
    ferry()
    google.scripted[1] = (*refusal(429, "Too many requests"), ("Retry-After", "45"))
    assert (run_baseline().state, list(map(int, pauses))) == (Job.State.DONE, [45])


def test_the_baseline_sends_each_text_once_in_requests_of_at_most_128(google, ferry, api, run_baseline):
    sources = [f"s{number}" for number in range(300)] + ["", "s7"]
    found = ferry(**only_sources(sources))
    api("viewer").post(API + FIRST)
    run_baseline()

    assert [len(request["q"]) for request in google.requests] == [1, 128, 128, 43]
    assert stored_outputs(found) == [text and translated(text) for text in sources]
    assert "bleu" in api("viewer").get(API + "scores/").json()["systems"]["google-translate"]


def test_after_a_spent_quota_the_baseline_goes_on_where_it_stopped(google, ferry, run_baseline):
    sources = [letter * 3000 for letter in "abc"]
    found = ferry(**only_sources(sources))
    google.scripted[2] = refusal(403, "Daily Limit Exceeded")

    assert "daily quota" in run_baseline().reason
    assert not found.runs.exists()
    assert run_baseline().state == Job.State.DONE
    assert [text[0] for text in google.texts] == ["a", "b", "b", "c"]
    assert stored_outputs(found) == [translated(text) for text in sources]


def test_a_source_above_googles_limit_stops_the_baseline_before_anything_is_sent(google, ferry, run_baseline):
    ferry(**only_sources(["short", "語 " * 25_000]))
    assert "at most 99,000 bytes" in run_baseline().reason
    assert google.requests == []


@pytest.mark.parametrize(
    ("changes", "message"),
    [({"lang": ""}, "needs the output language"), ({"lang": "en"}, "same language"), ({"src_en": None}, "no text")],
)
def test_the_baseline_says_what_the_set_lacks(google, ferry, api, changes, message):
    ferry(**changes)
    assert message in api("manager").post(API + "baselines/", {"name": "google-translate"}).json()["detail"]


def test_without_a_key_the_baseline_says_what_to_set(ferry, signed_in):
    ferry()
    assert "Set EVALHUB_GOOGLE_TRANSLATE_KEY" in signed_in("manager").get("/tasks/mt/ferry/runs/").text


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("EVALHUB_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


def test_the_command_pays_for_no_line_twice_and_then_leaves_nothing(google, tmp_path, home):
    sources = [letter * 3000 for letter in "abc"]
    (tmp_path / "in.txt").write_text("\n".join(sources))
    google.scripted[2] = refusal(403, "Daily Limit Exceeded")

    def run(output):
        arguments = ["--source", str(tmp_path / "in.txt"), "--lang", "de", "--output", str(tmp_path / output)]
        return CliRunner().invoke(baseline, ["google-translate", *arguments])

    assert "answers so far are kept" in run("out.txt").stderr
    assert "cannot be written" in str(run("absent/out.txt").exception)
    assert run("out.txt").exit_code == 0
    assert (tmp_path / "out.txt").read_text().splitlines() == list(map(translated, sources))
    assert [text[0] for text in google.texts] == ["a", "b", "b", "c"]
    assert not list(home.rglob("*.jsonl"))


def test_the_command_translates_a_file(google, tmp_path, home):
    (tmp_path / "in.txt").write_text("one\n\ntwo\n")
    done = CliRunner().invoke(baseline, ["google-translate", "--source", str(tmp_path / "in.txt"), "--lang", "fr"])
    assert done.stdout == f"{translated('one', 'fr')}\n\n{translated('two', 'fr')}\n"

from collections import Counter

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from sacrebleu.tokenizers.tokenizer_13a import Tokenizer13a

from evalhub.benchmarks import tasks
from evalhub.benchmarks.models import CountedText, Job
from evalhub.cli.importing import wait_for_scores
from evalhub.jobs import queue
from evalhub.scores import scheduling, token_counts
from scoring.data import Settings
from scoring.errors import InputError
from tests.analysis.statistics.helpers import PAGE, SET, get, indexes, opened
from tests.fixtures.files import GOOD, POOR, REFERENCES, SOURCES, flat_set
from tests.fixtures.oie import news


def tokens(text):
    return Tokenizer13a()(text).split()


def counts(texts):
    words = [token for text in texts for token in tokens(text)]
    return {
        "sentences": len(texts),
        "empty": texts.count(""),
        "tokens": len(words),
        "distinct_tokens": len(set(words)),
        "characters": sum(map(len, texts)),
        "lengths": sorted(map(list, Counter(len(tokens(text)) for text in texts).items())),
    }


@pytest.mark.parametrize(("params", "positions"), [({}, [0, 1, 2, 3]), ({"tag": "travel"}, [0, 3])])
def test_every_text_of_a_slice_is_counted_in_sacrebleus_tokens(eval_set, viewer, params, positions):
    found = get(viewer, "stats/", **params)["texts"]
    columns = {"source.en": SOURCES, "reference.A": REFERENCES, "output.good": GOOD, "output.poor": POOR}
    assert list(found) == list(columns)
    for key, texts in columns.items():
        expected = counts([texts[position] for position in positions])
        assert {name: found[key][name] for name in expected} == expected


def test_a_blank_second_reference_is_no_sentence(store, viewer):
    store(flat_set(ref_B=["Eins zwei", "", "", "drei"]))
    found = get(viewer, "stats/")["texts"]["reference.B"]
    assert (found["sentences"], found["empty"], found["tokens"]) == (2, 0, 3)


def test_a_chinese_source_is_counted_in_characters_whatever_the_outputs_language(store, viewer):
    store(flat_set(src_en=None, src_zh=["渡轮九点出发", "带上外套", "莫斯科", "船上售票"]), lang="de")
    assert get(viewer, "stats/")["texts"]["source.zh"]["tokens"] == 17


@pytest.mark.database
def test_an_ngram_opens_exactly_its_examples(store, viewer):
    sources = ["the cat and the cat", "bathe cats", "The cat", "a: the cat."]
    store(flat_set(src_en=sources, ref_A=["x", "the cat", "y", "z"]))
    lists = get(viewer, "ngrams/")["ngrams"]
    assert [lists["2"][0][key] for key in ("text", "count", "examples")] == ["the cat", 3, 2]
    for ngram in (each for own in lists.values() for each in own):
        holding = [at for at, text in enumerate(sources) if f" {ngram['text']} " in f" {' '.join(tokens(text))} "]
        assert (opened(viewer, ngram["url"]), ngram["examples"]) == (holding, len(holding))


def test_an_ngram_of_a_slice_opens_examples_of_that_slice(eval_set, viewer):
    top = get(viewer, "ngrams/", text="output.poor", ngram="source.en:Tickets", limit=4)["ngrams"]["1"]
    assert {ngram["text"]: opened(viewer, ngram["url"]) for ngram in top} == {token: [3] for token in tokens(POOR[3])}


@pytest.mark.database
def test_a_system_may_have_a_colon_and_a_percent_sign_in_its_name(store, viewer):
    store(flat_set(**{"pred_llama:7b%3A": ["a", "b: c", "b", "d"]}))
    top = get(viewer, "ngrams/", text="output.llama:7b%3A")["ngrams"]["1"][0]
    assert (top["text"], opened(viewer, top["url"])) == ("b", [1, 2])


@pytest.mark.database
def test_every_mark_of_a_distribution_opens_as_many_examples_as_it_shows(eval_set, signed_in, viewer):
    stats = signed_in("viewer").get(f"{PAGE}stats/?metric=chrf").context["stats"]
    for chart in (stats.text_figures.length_chart(), stats.score_figures.chart()):
        for trace in chart.traces:
            found = [opened(viewer, point.href) for point in trace.points if point.y]
            assert list(map(len, found)) == [point.y for point in trace.points if point.y]
            assert sorted(index for own in found for index in own) == [0, 1, 2, 3]


def test_sentence_scores_are_spread_by_system(eval_set, viewer):
    poor = get(viewer, "stats/", metric="chrf")["sentence_scores"]["systems"]["poor"]
    assert (poor["lowest"], poor["highest"], sum(poor["counts"])) == (0, 100, 4)


def test_tables_leave_as_csv_and_latex(eval_set, signed_in, viewer):
    assert "travel,2,50.0" in viewer.get(f"{SET}stats/?format=csv&table=tags").text
    assert "1,.,2,2" in signed_in("viewer").get(f"{PAGE}ngrams/?format=csv").text.splitlines()
    assert r"\toprule" in signed_in("viewer").get(f"{PAGE}stats/?format=latex").text


def test_no_page_tokenises_and_the_page_fills_in(store, signed_in, viewer, run_jobs):
    store(flat_set(), score=False)
    for job in Job.objects.filter(action="score"):
        queue.execute(job.pk)
    browser = signed_in("viewer")
    waiting = browser.get(f"{PAGE}stats/")
    asking = {"X-Progress": waiting.context["progress"]}
    assert "Counting tokens: 0 of 4" in waiting.text
    assert (get(viewer, "stats/")["pending"], viewer.get(f"{SET}stats/?format=csv").status_code) == (3, 409)
    assert browser.get(f"{PAGE}stats/", headers=asking).status_code == 204
    run_jobs()
    assert 'data-table="counts"' in browser.get(f"{PAGE}stats/", headers=asking).text
    assert get(viewer, "stats/")["pending"] == 0


@pytest.mark.parametrize(("limit", "size"), [("LARGE_SET", 4), ("MANY_OUTPUTS", 8), ("MANY_RUNS", 2)])
@pytest.mark.parametrize(("excess", "counted"), [(0, 4), (1, 0)])
def test_waiting_for_scores_leaves_the_counts_of_a_large_import_to_workers(
    store, task, viewer, monkeypatch, capsys, limit, size, excess, counted
):
    monkeypatch.setattr(token_counts, limit, size - excess)
    store(flat_set(), score=False)
    wait_for_scores(task, ["ferry"])
    assert (get(viewer, "scores/")["pending"], CountedText.objects.count()) == (0, counted)
    assert ("left to the workers" in capsys.readouterr().err) == bool(excess)
    assert ("waiting for a worker" in viewer.get(f"{SET}scores/?tag=lang:xx").text) == bool(excess)


def test_new_references_and_a_new_tokeniser_are_counted_again(eval_set, store, viewer, run_jobs):
    eval_set = store(flat_set(ref_A=["ab", "cd", "ef", "gh"]), replace_references=True)
    assert get(viewer, "stats/")["texts"]["reference.A"]["tokens"] == 4
    scheduling.configure_set(eval_set=eval_set, metrics=["chrf"], settings=Settings(tokenize="char"))
    assert get(viewer, "stats/")["texts"] == {}
    run_jobs()
    assert (get(viewer, "stats/")["texts"]["reference.A"]["tokens"], CountedText.objects.count()) == (8, 4)


def test_what_was_never_counted_is_queued_when_it_is_looked_at(store, viewer, run_jobs):
    store(flat_set())
    store(flat_set(pred_poor=GOOD))
    store(flat_set(pred_poor=GOOD, ref_A=GOOD), replace_references=True)
    assert get(viewer, "stats/", systems="poor@1")["pending"] == 1
    run_jobs()
    assert get(viewer, "stats/", systems="poor@1")["texts"]["output.poor@1"]["empty"] == 1


def test_a_count_that_fails_shows_its_reason_and_is_not_queued_again(store, signed_in, monkeypatch):
    def refuse(*arguments):
        raise InputError("Install a tokeniser.")

    monkeypatch.setattr(token_counts, "_columns", refuse)
    store(flat_set())
    page = signed_in("manager").get(f"{PAGE}stats/").text
    assert "Counting the tokens of good failed. Install a tokeniser." in page
    assert not Job.objects.unfinished().exists()


@pytest.mark.parametrize("page", ["stats/", "stats/?tag=travel", "ngrams/", "ngrams/?tag=travel", "compare/"])
def test_a_larger_set_takes_no_more_queries(store, signed_in, page):
    browser, queries = signed_in("viewer"), []
    for name, times in (("small", 2), ("large", 40)):
        # Scoring fills some caches, and it has to fill them for both sets.
        store({path: text * times for path, text in flat_set(name).items()}, reuse=False)
        with CaptureQueriesContext(connection) as made:
            assert browser.get(f"/tasks/mt/{name}/{page}").status_code == 200
        queries.append(len(made))
        assert not [query for query in made if "benchmarks_prediction" in query["sql"] and page != "compare/"]
    assert queries[0] == queries[1]


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("ngrams/?text=source.fr", "no text named 'source.fr'"),
        ("ngrams/?limit=201", "from 1 to 200"),
        ("stats/?format=csv&table=x", "counts, tags, scores"),
        ("examples/?ngram=output.best:a", "no system named 'best'"),
        ("examples/?length=nan..3", "like 10..20"),
        ("examples/?length=9..3", "like 10..20"),
        ("examples/?score=chrf:good", "should be like"),
        ("examples/?words=good:poor:4", "starts at one of"),
    ],
)
def test_a_bad_parameter_is_refused_with_its_cause(eval_set, viewer, query, cause):
    response = viewer.get(SET + query)
    assert response.status_code == 400
    assert cause in response.json()["detail"]


def test_a_filter_without_a_text_looks_in_the_first(eval_set, viewer):
    assert (indexes(viewer, ngram="warm coat"), indexes(viewer, length="6..")) == ([1], [0, 3])


def test_a_kind_whose_outputs_are_no_text_has_the_pages_for_its_sources(store, api, signed_in):
    store(news(), into=tasks.create_task(name="ie", kind="oie", creator=None))
    stats = api("admin").get("/api/v1/tasks/ie/sets/news/stats/").json()
    assert ([key.split(".")[0] for key in stats["texts"]], stats["pending"]) == (["source"], 0)
    assert len(stats["sentence_scores"]["systems"]) == 2
    pages = [signed_in("admin").get(f"/tasks/ie/news/{page}") for page in ("stats/", "ngrams/", "compare/")]
    assert [(page.status_code, 'data-table="words"' in page.text) for page in pages] == [(200, False)] * 3

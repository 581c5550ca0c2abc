import json
import re

import pytest

from evalhub.benchmarks import tasks
from evalhub.importing.services import import_datasets
from scoring.formats.files import Tree
from scoring.formats.inputs import ReadOptions
from tests.fixtures.files import flat_set
from tests.fixtures.oie import KEEN, LEFT, news
from tests.fixtures.reading import read_tree


def values(table):
    return {system: {name: cell["score"] for name, cell in row.items()} for system, row in table.items()}


def indexes(call, query, **options):
    return [each["index"] for each in call("get", f"examples/?{query}", **options)["results"]]


def test_systems_stand_against_strategies_in_the_chosen_measure(call):
    row = values(call("get", "dashboard/?measure=f2")["tables"]["strategies"])["wordy"]
    assert row == pytest.approx({"exact_f2": 500 / 18, "containment_f2": 1000 / 18, "relaxed_f2": 1000 / 18})


def test_errors_are_counted_by_side_and_priced(call):
    tables = call("get", "dashboard/?strategy=exact")["tables"]

    counted = {name: count for name, count in values(tables["errors"])["wordy"].items() if count}
    assert counted == {"false.wrong_boundaries": 1, "missed.wrong_boundaries": 1, "missed.missing": 2}
    impact = values(tables["impact"])["wordy"]
    assert [impact[name] for name in ("now", "without_wrong_boundaries", "without_missing")] == pytest.approx(
        [100 / 3, 200 / 3, 75]
    )


def test_every_error_count_opens_sentences_with_that_many_errors(signed_in, eval_set):
    client = signed_in("viewer")
    grids = client.get("/tasks/ie/news/dashboard/?strategy=exact").context["dashboard"].grids
    cells = [cell for _, row in grids["errors"].rows for cell in row.values() if cell.value]
    cells += [row[name] for _, row in grids["exact"].rows for name in ("correct", "false", "missed")]

    assert len(cells) == 11
    assert [client.get(cell.href).content.count(b' wanted"') for cell in cells] == [cell.value for cell in cells]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("outcome=false", [1]),
        ("outcome=false&strategy=exact", [0, 1]),
        ("outcome=missed:keen", [2]),
        ("outcome=missed&systems=wordy", [0, 1, 2]),
        ("suggested=wrong&systems=wordy", [1]),
        ("outcome=correct:wordy&outcome=missed:wordy", [0]),
        ("suggested=wrong", [1]),
        ("suggested=missed.wrong_boundaries&strategy=exact", [0]),
        ("suggested=missing:keen", [2]),
        ("found_by=keen&missed_by=wordy", [0, 1]),
        ("found_by=wordy&missed_by=keen", [2]),
        ("found_by=wordy&found_by=keen", [0]),
        ("missed_by=wordy&missed_by=keen", []),
    ],
)
def test_a_filter_gives_the_same_sentences_on_the_page_and_over_rest(call, signed_in, query, expected):
    assert indexes(call, query) == expected
    assert [
        row.position for row in signed_in("viewer").get(f"/tasks/ie/news/examples/?{query}").context["rows"]
    ] == expected


@pytest.mark.parametrize(
    "query",
    [
        "strategy=carb",
        "outcome=good",
        "outcome=false:x",
        "suggested=x",
        "confirmed=x",
        "found_by=x",
        "measure=x",
        "classes=x",
        "format=csv&table=x",
    ],
)
def test_an_unknown_name_is_refused_by_name(call, query):
    assert repr(re.split("[=:]", query)[-1]) in call("get", f"dashboard/?{query}", status=400)["detail"]


def test_a_filtered_page_does_not_run_empty_while_an_edit_is_scored(call):
    call("post", "relations/", {"example": 0, "predicate": "has", "arguments": ["Ann"]})
    assert indexes(call, "outcome=false") == [1]


def test_tuples_come_with_outcome_partner_and_suggestion(call, relation):
    sentence = call("get", "tuples/?index=1")["results"][0]["systems"]
    key = relation("turned off")["key"]

    assert [(each["outcome"], each["partner"], each["suggestion"]) for each in sentence["keen"]["tuples"]] == [
        ("correct", key, ""),
        ("false", None, "wrong"),
    ]
    assert sentence["wordy"] == {"run_version": 1, "tuples": [], "missed": {key: "missing"}}


def test_the_sentence_view_marks_gaps_and_supplied_words_and_keeps_markup_as_text(store, signed_in):
    store(news(odd=[(LEFT, "1", "<b>left", "Cy", "town")]))
    html = signed_in("viewer").get("/tasks/ie/news/examples/").content.decode()

    assert 'turned <span class="is-resumed">off</span>' in html
    assert '<span class="is-inferred">loud</span>' in html
    assert '&lt;<span class="is-inferred">b</span>&gt;left' in html


def test_a_page_draws_and_matches_only_so_much_of_a_huge_sentence(store, signed_in):
    gold = [(LEFT, "left", "Cy", f"town {number}") for number in range(600)]
    eval_set = store(
        news([*gold, ("It rains.", "rains", "It")], many=[(each[0], "1", *each[1:]) for each in gold]), score=False
    )

    html = signed_in("viewer").get(f"{eval_set.get_absolute_url()}examples/?systems=many").content.decode()

    assert html.count('class="tuple ') == 10 + 10 + 1 + 1
    assert (html.count("Too many tuples to mark"), html.count("Show 590 more"), html.count('"tuple missed')) == (
        1,
        2,
        1,
    )


def test_tables_leave_as_csv_and_latex_that_say_what_they_count(call, signed_in):
    assert call("get", "dashboard/?table=exact&format=csv").splitlines()[1].startswith(b"keen,3,1,1,75.0,")
    latex = signed_in("viewer").get("/tasks/ie/news/dashboard/?table=errors&format=latex").content
    assert b"% Suggested error classes, relaxed matching" in latex


def test_the_task_dashboard_has_every_set(store, eval_set, api, signed_in):
    store(news([(LEFT, "left", "Cy", "town")], name="short"))
    sets = api("viewer").get("/api/v1/tasks/ie/dashboard/?measure=r").json()["sets"]

    assert {name: values(table)["wordy"]["exact_r"] for name, table in sets.items()} == {"news": 25, "short": 100}
    assert len(signed_in("viewer").get("/tasks/ie/-/dashboard/?format=csv").content.splitlines()) == 4


PAGES = ["news/dashboard/", "news/examples/", "news/files/", "news/compare/", "news/agreement/", "-/dashboard/"]


@pytest.mark.parametrize(
    ("who", "status"), [("viewer", 200), ("annotator", 404), ("outsider", 404), ("anonymous", 302)]
)
def test_the_pages_of_a_private_task_are_for_its_readers(eval_set, signed_in, who, status):
    assert [signed_in(who).get(f"/tasks/ie/{page}").status_code for page in PAGES] == [status] * len(PAGES)


def test_other_kinds_of_task_have_none_of_this(store, api):
    store(flat_set(), into=tasks.create_task(name="mt", kind="generation", creator=None), score=False)
    paths = ["dashboard/", "relations/", "tuples/", "examples/?outcome=false", "examples/?confirmed=wrong"]
    assert [api("admin").get(f"/api/v1/tasks/mt/sets/ferry/{path}").status_code for path in paths] == [404] * 3 + [
        400
    ] * 2


@pytest.mark.exhaustive
def test_the_public_test_sets_show_the_published_figures(shared_data, task, api, signed_in, run_jobs):
    expected = json.loads((shared_data / "oie/expected.json").read_text())
    import_datasets(task=task, datasets=read_tree(Tree.from_path(shared_data / "oie"), ReadOptions()), user=None)
    run_jobs()
    slugs = {"carb/gold_test.tsv": "carb", "benchie/gold_en.txt": "benchie"}
    slugs |= {f"mesquita/{name}_gold.tsv": name for name in ("nyt_binary", "penn", "web")}
    client, checked = api("viewer"), 0

    def shown(run, query=""):
        tables = client.get(f"/api/v1/tasks/ie/sets/{slugs[run['gold']]}/dashboard/?{query}").json()["tables"]
        system = next(name for name in tables["strategies"] if name in run["system"].rpartition("/")[2].split("."))
        return {name: values(table).get(system) for name, table in tables.items()}

    page = signed_in("viewer").get("/tasks/ie/carb/dashboard/").content.decode()
    for run in expected["carb"]["runs"]:
        figures = [
            100 * figure for figure in (*(run["optimal"][name] for name in ("precision", "recall", "f1")), run["auc"])
        ]
        assert list(shown(run)["carb"].values()) == pytest.approx(figures, abs=1e-3)
        assert all(f">{figure:.2f}<" in page for figure in figures)
        checked += 1
    for run in expected["benchie"]["runs"]:
        assert list(shown(run)["benchie"].values())[:3] == [run["tp"], run["fp"], run["fn"]]
        checked += 1
    for run in expected["matching"]["runs"]:
        if run["gold"] in slugs and "/systems/" in run["system"]:
            for strategy in ("exact", "containment", "relaxed"):
                tables, figures = shown(run, f"strategy={strategy}"), run[strategy]
                assert list(tables[strategy].values())[:3] == [figures["tp"], figures["fp"], figures["fn"]]
                assert tables["errors"] == {
                    **{f"false.{name}": count for name, count in figures["system_classes"].items()},
                    **{f"missed.{name}": count for name, count in figures["gold_classes"].items()},
                }
            checked += 1
    assert checked == 6 + 3 + 11


def test_the_filters_offer_the_systems_that_the_examples_page_does_not_start_with(store, signed_in):
    store(news(**{f"run-{number}": KEEN for number in range(8)}), score=False)
    html = signed_in("viewer").get("/tasks/ie/news/examples/").text
    assert 'data-system="wordy"' not in html and '<option value="false:wordy">' in html

import gzip
import json

import pytest

from scoring.errors import InputError
from scoring.evaluation.datasets import score_dataset
from scoring.formats.base import Role
from scoring.formats.claims import choose_format
from scoring.formats.files import InputFile
from scoring.formats.inputs import ReadOptions
from scoring.formats.reading import Handed, Target, read
from tests.fixtures.files import as_bytes, tree
from tests.fixtures.reading import read_files, read_tree

JUDGED = [("1", "d1", 1), ("1", "d2", 0), ("2", "d4", 2)]
# The relevant documents are second and first, so MRR is 75.
FOUND = [("1", "d2", 1, 12.5), ("1", "d1", 2, 3.25), ("1", "d3", 3, -1.5), ("2", "d4", 1, 7.5), ("2", "d5", 2, 0.5)]


def lines(pattern, rows):
    return "".join(pattern.format(*row) + "\n" for row in rows)


def nested(rows):
    return json.dumps({query: {row[1]: row[-1] for row in rows if row[0] == query} for query, *_ in rows}, indent=1)


def file(name, content):
    return InputFile.from_bytes(name, as_bytes(content))


QRELS, RUN = lines("{} 0 {} {}", JUDGED), lines("{} Q0 {} {} {} bm25", FOUND)
GOLD_FILES = {
    "judgments.txt": QRELS,
    "commented": "# judged in spring\r\n" + lines("{}\tQ0\t{}\t{}.0 # checked\r", JUDGED),
    "rounds.txt": lines("{} 1.5 {} {}", JUDGED),
    "judged.eval": QRELS,
    "named.txt": lines("{} Q1 {} {}", JUDGED),
    "test.gz": gzip.compress(QRELS.encode(), mtime=0),
    "test.tsv": "query-id\tcorpus-id\tscore\n" + lines("{}\t{}\t{}", JUDGED),
    "test.csv": ",query_id,doc_id,relevance,iteration\n" + lines("0,{},{},{},0", JUDGED),
    "test.jsonl": lines('{{"query-id": "{}", "corpus-id": "{}", "score": {}.0}}', JUDGED),
    "gold.json": nested(JUDGED),
    "qrels.tsv": lines("{}\t{}\t{}", JUDGED),
}
RUN_FILES = {
    "ours.txt": RUN,
    "ours": "  # k1=0.9\n" + lines("{} 0 {} {} {} bm25 with more", FOUND),
    "ours.log": RUN,
    "ours.ranking": lines("{}\t{}\t{}\t{:.0f}", [("1", "d2", 1, 9), *FOUND[1:3], ("2", "d4", 1, 30), FOUND[4]]),
    "ours.res": lines("{} iter {} {} {} bm25", FOUND),
    "ours.run.gz": gzip.compress(RUN.encode(), mtime=0),
    "ours.tsv": lines("{}\t{}\t{}", FOUND),
    "ours.marco": lines("{}\t{}\t{}", sorted(FOUND, key=lambda row: row[1])),
    "ours.run": lines("{} {} {}", [(query, document, rank - 1) for query, document, rank, _ in FOUND]),
    "ours.scores": lines("{0}\t{1}\t{3}", FOUND),
    "ours.colbert": lines("{}\t{}\t{}\t{}", FOUND),
    "ours.sheet": lines('"{}";"{}";"{}"', FOUND),
    "ours.json": nested(FOUND),
    "ours.dict": nested(FOUND).replace("-1.5", "-Infinity").replace("3.25", '"3.25"'),
    "ours.csv": "qid,docid,docno,rank,score\n" + lines("{},9,{},{},{}", FOUND),
    "ours.tab": "qid\tdocno\tscore\n" + lines("{0}\t{1}\t{3:.0f}", FOUND),
    "ours.jsonl": lines('{{"qid": {}, "pid": "{}", "rank": {}}}', FOUND),
}


def mrr(dataset):
    return {name: scores["mrr"] for name, scores in score_dataset(dataset).scores.items()}


def in_folder(files, **options):
    (dataset,) = read_tree(tree(files), ReadOptions(**options))
    return dataset


def as_single_files(qrels, run, **options):
    return read_files("", ReadOptions(**options), gold=[file("a.qrels", qrels)], predictions=[file("ours.tsv", run)])


@pytest.mark.parametrize(
    ("gold", "run"), [*((each, "ours.txt") for each in GOLD_FILES), *(("judgments.txt", each) for each in RUN_FILES)]
)
def test_every_format_gives_the_same_ranking_through_every_door(gold, run):
    given = {"gold": [file(gold, GOLD_FILES[gold])], "predictions": [file(run, RUN_FILES[run])]}
    single = read_files("", ReadOptions(), **given)
    folder = in_folder({gold: GOLD_FILES[gold], run: RUN_FILES[run]})
    (later,) = read(
        Handed(*given["predictions"]), ReadOptions(), Target("ranking", "a", lambda: single.examples)
    ).systems
    for dataset in (single, folder):
        assert [each.facts["qrels"] for each in dataset.examples] == [{"d1": 1, "d2": 0}, {"d4": 2}]
        assert (set(dataset.formats), dataset.warnings) == ({gold, run}, [])
    for system in (*single.systems, *folder.systems, later):
        assert (system.name, [each.data["documents"] for each in system.outputs]) == ("ours", ["d2 d1 d3", "d4 d5"])


def test_scores_are_compared_as_doubles():
    run = "7 Q0 a 1 0.999999994 r\n7 Q0 b 2 0.999999989 r\n7 Q0 c 3 0.999999981 r\n"
    assert mrr(as_single_files("7 0 a 1\n", run)) == {"ours": 100}


def test_ms_marco_needs_no_names_and_its_cutoff_is_a_metric():
    run = lines("{}\t{}\t{}", [(query, 7000 + rank, rank) for query in (300674, 125705) for rank in range(1, 21)])
    given = {"gold": [file("dev.tsv", "300674\t0\t7004\t1\n125705\t0\t7020\t1\n")], "predictions": [file("a", run)]}
    scores = score_dataset(read_files("", ReadOptions(metrics=("mrr@10",)), **given)).scores["a"]
    assert (scores["mrr@10"], scores["mrr"]) == pytest.approx((100 / 4 / 2, (100 / 4 + 100 / 20) / 2))


@pytest.mark.parametrize(
    ("numbers", "as_ranks", "as_scores"), [((3, 2, 1), 100 / 3, 100), ((2, 5, 9), 50, 100 / 3), ((20, 19, 18), 5, 100)]
)
def test_numbers_that_could_be_ranks_or_scores_are_refused_until_the_user_says(numbers, as_ranks, as_scores):
    run = lines("1 {} {}", zip(("d1", "d2", "d3"), numbers, strict=True))
    with pytest.raises(InputError, match=r"could be .*--pred-format doc-scores.*--pred-format msmarco"):
        as_single_files("1 0 d1 1\n", run)
    assert mrr(as_single_files("1 0 d1 1\n", run, pred_format="msmarco")) == {"ours": pytest.approx(as_ranks)}
    files = {"a.qrels": "1 0 d1 1\n", "ours.tsv": run, "other.run": "1 Q0 d1 1 1 t\n"}
    assert mrr(in_folder(files, pred_format="doc-scores")) == {"ours": pytest.approx(as_scores), "other": 100}


@pytest.mark.parametrize(
    ("run", "cause"),
    [
        ("1 d1 0.1\n1 d2 0.4\n", "could be"),
        ("1 d1 1\n1 d2 1\n", "could be"),
        ("1 d1 2.5\n1 d2 1\n1 d3 2.5\n", "could be"),
        ('{"1": {"d2": 1, "d1": 2, "d3": 3}}', "could be"),
        ("qid\tdocno\trank\tscore\n1\td2\t1\t0.1\n1\td1\t2\t0.5\n", "rise with the rank"),
        (GOLD_FILES["test.tsv"], "could be"),
        ("1 d1 1\n1 d2 2\n1 d3\n", "line 3: has 2 fields"),
        (QRELS, "is TREC qrels, which holds gold"),
        ('{"1": {"d1": NaN}}', "the score must be a number"),
    ],
    ids=["distances", "ties", "shared ranks", "nested ranks", "table", "BEIR qrels", "cut off", "qrels", "NaN"],
)
def test_a_run_that_gives_no_clear_order_is_refused(run, cause):
    with pytest.raises(InputError, match=cause):
        as_single_files(QRELS, run)


@pytest.mark.parametrize(
    ("run", "cause"),
    [
        ("7 Q0 55 1 1 t\n1,103 Q0 56 1 1 t\n", "query 1,103, which the qrels spell 1103"),
        ("7 Q0 55.0 1 1 t\n", "document 55.0, which the qrels spell 55"),
    ],
)
def test_ids_that_were_respelt_as_numbers_are_refused_and_not_scored_0(run, cause):
    with pytest.raises(InputError, match=cause):
        as_single_files("7 0 55 1\n1103 0 56 1\n", run)


def test_a_run_is_not_taken_for_qrels():
    with pytest.raises(InputError, match="is a TREC run, which holds a system's outputs"):
        read_files("", ReadOptions(), gold=[file("ours.txt", RUN)], predictions=[file("a.qrels", QRELS)])


@pytest.mark.parametrize(
    "text",
    [
        "0 0 0 1\n1 0 1 0\n0 0 1 1\n",
        "1 0 2 1\n3 0 0 2\n",
        "12 7 40 3\n12 9 41 1\n",
        "5.1 0 1.4 2\n4.9 0 1.3 1\n",
        "0 1 0\n0 0 1\n1 1 1\n",
        "12 34 56\n78 90 11\n12 35 2\n",
        "chapter 3 verse 5\nchapter 4 verse 1\n",
        "0 0 0 1 0 0\n1 0 1 0 0 1\n",
        "tiger cat 7.35\ntiger lion 8.1\n",
    ],
)
def test_lines_of_labels_or_other_numbers_are_plain_text(text):
    assert [choose_format(file("a.txt", text), role, ReadOptions()).name for role in Role] == ["text", "text"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.json", json.dumps({"reference": {"0": 4, "1": 2}, "prediction": {"0": 4, "1": 3}})),
        ("a.csv", "qid,doc_id,score,reference,prediction\n1,d1,1,a cat,a cat\n"),
    ],
)
def test_a_table_of_outputs_stays_one(name, content):
    assert choose_format(file(name, content), None, ReadOptions()).kinds == ("generation",)


def test_short_numbers_beside_a_run_are_its_qrels():
    assert mrr(in_folder({"gold.txt": "1 0 1 1\n", "ours.txt": "1 Q0 2 1 2 t\n1 Q0 1 2 1 t\n"})) == {"ours": 50}


def test_a_run_of_short_numbers_is_known_by_its_tag():
    given = {"gold": [file("a.txt", "1 0 1 1\n1 0 2 0\n")], "predictions": [file("b", "1 0 2 1 2 t\n1 0 1 2 1 t\n")]}
    assert mrr(read_files("", ReadOptions(), **given)) == {"b": 50}


@pytest.mark.parametrize("grade", [1, 100])
def test_qrels_are_known_without_digits_in_their_ids_and_with_any_grades(grade):
    gold, run = f"cats 0 Lion {grade}\ncats 0 Wolf 0\n", "cats Wolf 1\ncats Lion 2\n"
    given = {"gold": [file("a.txt", gold)], "predictions": [file("b.txt", run)]}
    assert mrr(read_files("", ReadOptions(), **given)) == {"b": 50}


def test_a_table_of_numbers_that_pandas_saved_as_json_is_a_table():
    columns = {"qid": [1, 1], "docno": [20, 10], "score": [2.5, 1.5]}
    run = json.dumps({name: dict(enumerate(cells)) for name, cells in columns.items()})
    assert mrr(in_folder({"a.qrels": "1 0 10 1\n", "ours.json": run})) == {"ours": 50}


def test_dialogs_are_known_after_other_keys():
    dialogs = file("val.json", '{"data": {"split": "val", "questions": [], "answers": [], "dialogs": []}}')
    assert choose_format(dialogs, Role.GOLD, ReadOptions()).name == "visdial"


def test_an_id_may_hold_a_space_where_the_format_allows_one():
    run = json.dumps({"1": {"New Mexico": 2.5, "New York": 1.5}})
    assert mrr(as_single_files("query-id\tcorpus-id\tscore\n1\tNew York\t1\n", run)) == {"ours": 50}


def test_beirs_folders_are_read_as_published():
    queries = lines('{{"_id": "{0}", "text": "query {0}", "metadata": {{}}}}', "123")
    own = {
        "corpus.jsonl": '{"_id": "d1", "title": "", "text": "A text."}\n',
        "queries.jsonl": queries,
        "qrels/test.tsv": GOLD_FILES["test.tsv"],
        "qrels/train.tsv": "query-id\tcorpus-id\tscore\n3\td1\t1\n",
        "results/ours.json": RUN_FILES["ours.json"],
    }
    files = {f"{name}/{path}": content for name in ("fiqa", "nq") for path, content in own.items()}
    sets = {each.name: each for each in read_tree(tree(files), ReadOptions())}
    assert set(sets) == {"fiqa-test", "fiqa-train", "nq-test", "nq-train"}
    assert (mrr(sets["nq-test"]), sets["nq-test"].warnings, sets["nq-train"].systems) == ({"ours": 75}, [], [])
    assert [each.sources for each in sets["nq-test"].examples] == [("query 1",), ("query 2",)]


def test_ms_marcos_queries_are_found_by_the_name_of_the_qrels():
    dataset = in_folder({"qrels.dev.tsv": QRELS, "queries.dev.tsv": "1\twho\n2\twhy\n"})
    assert [each.sources for each in dataset.examples] == [("who",), ("why",)]


@pytest.mark.parametrize(
    ("path", "content", "cause"),
    [
        ("bad.txt", lines("{} Q0 {} {} {}", FOUND), "line 1: has 5 fields"),
        ("bad.txt", RUN.encode("utf-16"), "--encoding"),
        ("bad.txt", "9 Q0 d1 1 1 t\n", "none of the judged queries"),
        ("bad.run", "", "none of the judged queries"),
        ("runs/bad.txt", "1 d2\n1 d1\n", "is in no format"),
        ("runs/bad.json", '{"1": ["d2", "d1"]}', "is in no format"),
        ("runs/bad.json", '{"q1": {"d1": 0.5}}', "none of the judged queries"),
    ],
    ids=range(7),
)
def test_a_file_that_was_meant_as_a_run_is_refused_and_not_left_out(path, content, cause):
    with pytest.raises(InputError, match=f"{path}.*{cause}"):
        in_folder({"a.qrels": QRELS, "ours.run": RUN, path: content})


@pytest.mark.parametrize(
    "run",
    ["Our run\n" + RUN_FILES["ours.tsv"], RUN_FILES["ours.scores"].replace(".", ","), "// k1=0.9\n" + nested(FOUND)],
    ids=["title", "decimal commas", "comment"],
)
def test_a_damaged_run_beside_the_qrels_is_known_by_its_queries_and_refused(run):
    with pytest.raises(InputError, match=r"ours\.txt"):
        in_folder({"a.qrels": QRELS, "bm25.run": RUN, "ours.txt": run})


def test_the_measures_of_each_query_are_no_run():
    measured = [("1", "map", 0.5), ("1", "P_5", 0.2), ("2", "map", 1.0), ("2", "P_5", 0.2)]
    beside = {"results.json": nested(measured), "by_query.tsv": lines("{}\t{}\t{}", measured)}
    beside["by_query.csv"] = "qid,measure,value\n" + lines("{},{},{}", measured)
    dataset = in_folder({"a.qrels": QRELS, "ours.txt": RUN, **beside})
    assert (mrr(dataset), len(dataset.warnings)) == ({"ours": 75}, 3)


def test_notes_and_results_beside_the_runs_are_no_runs():
    beside = {
        "runs/README.md": "1. Index the corpus.\n",
        "runs/ours.eval": "map\tall\t0.75\n",
        "runs/scores.json": json.dumps({"ndcg": {"NDCG@1": 0.5}, "map": {"MAP@1": 0.5}}),
        "timing.json": json.dumps({"bm25": {"seconds": 1.5}}),
    }
    dataset = in_folder({"a.qrels": QRELS, "runs/ours.txt": RUN, **beside})
    assert mrr(dataset) == {"ours": 75}
    assert [warning.partition(": not read")[0] for warning in dataset.warnings] == ["timing.json", "runs/scores.json"]

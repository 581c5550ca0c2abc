"""Exported ratings import again with the same numbers. sacreBLEU is the oracle of the automatic ones."""

import json

import pytest
import sacrebleu

from annotations.models import AnnotationSession, Taxonomy
from evalhub.benchmarks.loading import load_examples, load_tags
from evalhub.benchmarks.models import EvalSet
from evalhub.scores.scheduling import configure_set
from scoring.data import Settings
from tests.annotations.reports.helpers import assert_same_report, export, imported, mark, report, upload, work
from tests.fixtures.files import lines, uploaded

SOURCES = ["The ferry leaves at nine.", "Tickets are sold on board.", "The harbour is closed today."]
REFERENCES = ["渡轮九点开出。", "船上出售 VIP 船票。", "港口今天不开放。"]
OUTPUTS = {
    "good": ["渡轮九点开走。", "船上出售 vip 船票。", "港口今天不开。"],
    "poor": ["轮船九点开出。", "车票在船上出售 Vip。", "今天港口不开放了。"],
}
OPTIONS = {"bleu": {"lowercase": True}}
SET = "/api/v1/tasks/mt/sets/zh/"
NAMES = {"ratings": "zh.jsonl", "jsonl": "zh.jsonl", "csv": "zh.csv", "mqm": "zh.tsv"}


def chinese_files(**outputs):
    config = {"source_lang": "en", "lang": "zh", "tokenization": "char", "metrics": ["bleu", "ter"], "options": OPTIONS}
    streams = {"src_en": SOURCES, "ref_A": REFERENCES, "tag_place": ["sea", "sea", "land"]}
    streams |= {f"pred_{system}": texts for system, texts in (OUTPUTS | outputs).items()}
    return {"zh/__cfg__.json": json.dumps(config)} | {f"zh/{stem}.txt": lines(own) for stem, own in streams.items()}


@pytest.fixture
def chinese(store):
    found = store(chinese_files(), score=False)
    found.examples.filter(position__lt=2).update(group="ferry")
    return found


def mark_poor(rater, item, **label):
    if item["text"] in OUTPUTS["poor"]:
        mark(rater, item, **label)


JUDGES = {
    "mqm": mark_poor,
    "esa": lambda rater, item: {"score": len(item["text"])},
    "pairwise": lambda *_: {"preferred": 0},
    "correctness": lambda rater, item: {"score": 100 * (item["text"] in OUTPUTS["good"])},
}


@pytest.fixture
def rate(chinese, start):
    def run(protocol="mqm", **changes):
        setup = {"set": "zh", "systems": list(OUTPUTS), "annotators": ["rater1"], "blind": False, "name": protocol}
        study = start(**setup | changes, protocol=protocol)
        work(study.first, JUDGES[protocol])
        return study

    return run


@pytest.fixture
def admin(api):
    return api("admin")


def label_on_the_examples_page(client, url=SET):
    label = {"system": "poor", "example": 1, "start": 0, "end": 2, "classes": ["grammar"], "severity": "minor"}
    assert client.post(url + "labels/", label, format="json").status_code == 201


def export_set(client, file_format="ratings"):
    return client.get(SET + "labels/", {"format": file_format}).getvalue()


def copy_of(client, content, name="zh.jsonl", **fields):
    response = upload(client, content, name, **fields)
    assert response.status_code == 201, response.content
    return EvalSet.objects.live().latest("pk")


def import_into(client, eval_set, content, name="zh.jsonl"):
    response = client.post(f"/api/v1/tasks/{eval_set.task.slug}/sets/", {"file": uploaded(name, content)})
    assert response.status_code in (200, 201), response.content
    eval_set.refresh_from_db()
    return response


def scores(client, eval_set):
    found = client.get(f"/api/v1/tasks/{eval_set.task.slug}/sets/{eval_set.slug}/scores/").json()["systems"]
    return {system: {name: own[name]["score"] for name in own} for system, own in found.items()}


def bleu(system, references=REFERENCES):
    return pytest.approx(sacrebleu.corpus_bleu(OUTPUTS[system], [references], tokenize="char", lowercase=True).score)


@pytest.mark.parametrize("file_format", NAMES)
def test_a_set_is_scored_as_before_its_export(rate, admin, run_jobs, file_format):
    # MQM TSV holds no references.
    chosen = {"reference": "good"} if file_format == "mqm" else {}
    copy = copy_of(admin, export(admin, rate().id, file_format), NAMES[file_format], **chosen)
    run_jobs()

    assert scores(admin, copy)["poor"]["bleu"] == bleu("poor", OUTPUTS["good"] if chosen else REFERENCES)
    assert (copy.source_lang, copy.settings, copy.metrics) == ("en", Settings("zh", "char", OPTIONS), ["bleu", "ter"])
    assert copy.reference_names == ["good" if chosen else "A"]
    assert [example.group for example in load_examples(copy).values()] == ["ferry", "ferry", ""]
    assert load_tags(copy).positions["sea"].tolist() == [0, 1]


@pytest.mark.parametrize("file_format", ["ratings", "mqm"])
def test_right_or_wrong_does_not_come_back_as_a_score(rate, admin, run_jobs, file_format):
    copy = copy_of(admin, export(admin, rate("correctness").id, file_format), NAMES[file_format])
    run_jobs()

    assert copy.sessions.get().protocol == "correctness"
    assert {system: own["correct"] for system, own in scores(admin, copy).items()} == {"good": 100, "poor": 0}


def test_what_the_user_states_goes_before_the_file(rate, admin):
    copy = copy_of(admin, export(admin, rate().id, "ratings"), tokenize="zh", metrics="chrf")
    assert (copy.lang, copy.tokenize, copy.metrics) == ("zh", "zh", ["chrf"])


def test_an_old_export_leaves_the_settings_of_a_stored_set_alone(rate, chinese, admin):
    content = export(admin, rate().id, "ratings")
    configure_set(eval_set=chinese, metrics=["bleu"], settings=Settings("zh", "zh"))
    import_into(admin, chinese, content)
    assert chinese.settings == Settings("zh", "zh")


def test_the_import_of_a_sample_says_that_its_scores_are_not_the_whole_sets(rate, admin):
    response = upload(admin, export(admin, rate(sample=2).id, "ratings"), "zh.jsonl")
    assert "only the 2 rated examples of 3" in response.text


def test_lines_of_sets_that_are_scored_differently_are_refused(rate, admin):
    first, rest = export(admin, rate().id, "ratings").split(b"\n", 1)
    response = upload(admin, first.replace(b'"char"', b'"13a"') + b"\n" + rest, "zh.jsonl")
    assert "line 2: is of a set with another language, tokeniser" in response.json()["detail"]


@pytest.mark.parametrize(
    "file_format", ["ratings", *(pytest.param(each, marks=pytest.mark.exhaustive) for each in ("mqm", "jsonl", "csv"))]
)
def test_a_whole_set_comes_back_with_each_of_its_sessions(rate, chinese, admin, run_jobs, file_format):
    studies = [rate("mqm"), rate("pairwise"), rate("esa", options={"spans": False}), rate("mqm", systems=["poor"])]
    label_on_the_examples_page(admin)
    copy = copy_of(admin, export_set(admin, file_format), NAMES[file_format])

    sessions = copy.sessions.filter(standing=False).order_by("pk")
    for study, session in zip(studies, sessions, strict=True):
        assert_same_report(report(admin, session.pk), report(admin, study.id))
        assert (session.name, session.options.get("spans")) == (study.session.name, study.session.options.get("spans"))
    standing = copy.sessions.get(standing=True)
    assert [each.labels.get().text for each in standing.assignments.all()] == ["车票"]
    run_jobs()
    assert scores(admin, copy)["poor"].keys() - {"bleu", "ter"} == {"mqm", "wins", "score", f"mqm_{sessions[3].pk}"}
    label_on_the_examples_page(admin, f"/api/v1/tasks/{copy.task.slug}/sets/zh/")


def test_a_later_export_adds_only_its_new_sessions(rate, admin):
    copy = copy_of(admin, export(admin, rate().id, "ratings"))
    rate("pairwise")
    for _ in range(2):
        import_into(admin, copy, export_set(admin))
    assert list(copy.sessions.order_by("pk").values_list("protocol", flat=True)) == ["mqm", "pairwise"]


def test_labels_from_an_examples_page_make_no_score_beside_a_standing_session(rate, chinese, admin, run_jobs):
    rate("esa")
    label_on_the_examples_page(admin)
    import_into(admin, chinese, export_set(admin))
    run_jobs()

    assert len(export_set(admin, "jsonl").splitlines()) == 2
    assert not [name for name in scores(admin, chinese)["poor"] if name.startswith("mqm")]


def test_a_file_that_describes_no_set_and_no_session_is_split_by_its_raters_names(rate, admin):
    """Version 0.1.0 wrote such files."""
    studies = [rate("mqm"), rate("pairwise")]
    ratings = [json.loads(line) for line in export_set(admin).splitlines()]
    for rating in ratings:
        del rating["set"], rating["tags"], rating["details"]["session"]
    copy = copy_of(admin, "\n".join(map(json.dumps, ratings)).encode())

    for study, session in zip(studies, copy.sessions.order_by("pk"), strict=True):
        assert_same_report(report(admin, session.pk), report(admin, study.id))


def test_ratings_of_two_versions_of_a_system_stay_apart(rate, store, admin):
    rate()
    store(chinese_files(poor=["差", "很差", "最差"]), score=False)
    rate("esa")
    copy = copy_of(admin, export_set(admin))

    firsts = {run.system.name: run.predictions.get(position=0).text for run in copy.runs.all()}
    assert firsts == {"good": OUTPUTS["good"][0], "poor (version 1)": OUTPUTS["poor"][0], "poor (version 2)": "差"}


def test_ratings_of_an_earlier_version_go_to_that_version(rate, chinese, store, admin):
    content = export(admin, rate().id, "ratings")
    store(chinese_files(poor=["差", "很差", "最差"]), score=False)
    import_into(admin, chinese, content)

    assert chinese.runs.filter(system__name="poor").count() == 2
    assert AnnotationSession.objects.latest("pk").runs.get(system__name="poor").version == 1


def test_agreement_on_major_errors_survives_other_severities(chinese, start, admin):
    taxonomy = Taxonomy.objects.create(slug="own", name="Own")
    taxonomy.classes.create(slug="mistranslation", name="Mistranslation")
    taxonomy.severities.create(slug="high", name="High", weight=3)
    study = start(set="zh", systems=list(OUTPUTS), taxonomy="own", annotators=["rater1", "rater2"], overlap=2)
    for rater in (study.first, study.second):
        work(rater, lambda rater, item: mark_poor(rater, item, severity="high"))

    assert report(admin, imported(admin, export(admin, study.id, "mqm")))["agreement"]["kappa"] == 1


def test_a_session_keeps_its_own_weight_for_source_errors_when_imported_again_or_exported(admin):
    published = b"A\ttalk\t1\t1\tr1\tDer <v>Zuk</v>\tThe zuk\tSource error\tMajor\n"
    session = copy_of(admin, published, "talk.tsv").sessions.get()
    address = f"/api/v1/sessions/{session.pk}/"
    assert admin.get(address + "report/").json()["systems"]["A"]["mqm"] == 5
    assert "keeps its own weights" not in import_into(admin, session.eval_set, published, "talk.tsv").text
    # Release 0.1.0 stored the category with this weight.
    session.taxonomy.classes.filter(name="Source error").update(weights={"major": 0})

    assert "keeps its own weights" in import_into(admin, session.eval_set, published, "talk.tsv").text
    copy = copy_of(admin, admin.get(address + "labels/", {"format": "mqm"}).getvalue(), "copy.tsv").sessions.get()

    for each in (session.eval_set.sessions.get(), copy):
        assert admin.get(f"/api/v1/sessions/{each.pk}/report/").json()["systems"]["A"]["mqm"] == 0

"""Scores from elsewhere belong to one version of a system's outputs, and nothing takes them away unnoticed."""

from dataclasses import replace

import pytest
from django.core.exceptions import PermissionDenied

from evalhub.analysis.results import Results
from evalhub.benchmarks import submissions
from evalhub.benchmarks.models import EvalSet, ReplacedGold, ReplacedScore, Score
from evalhub.benchmarks.run_names import Runs
from evalhub.importing import gold
from evalhub.importing.outside_scores import MOST_REPORTED_SCORES
from evalhub.importing.reading import read_for_set
from evalhub.importing.services import import_datasets, import_onto, import_runs, restore_version
from evalhub.scores import outside, scheduling
from scoring.data import Dataset, Example, Output, OutsideScore, SystemOutputs
from scoring.errors import InputError
from scoring.formats.inputs import ReadOptions
from scoring.formats.reading import Handed
from tests.fixtures.files import GOOD, POOR, REFERENCES, flat_set, tree
from tests.fixtures.outside import HIGH, LOW
from tests.fixtures.reading import read_tree
from tests.fixtures.score_files import inputs
from tests.fixtures.wmt import LAYOUT, block

OTHER_REFERENCES = [*REFERENCES[:3], "Karten gibt es an Bord."]


def give(eval_set, system, values, name="COMET", user=None, **fields):
    return import_runs(eval_set=eval_set, scores={system: [OutsideScore(name, values, **fields)]}, user=user)


def send(eval_set, system, texts, *scores, user=None):
    outputs = [None if text is None else Output(text) for text in texts]
    return import_runs(eval_set=eval_set, systems=[SystemOutputs(system, outputs, scores=list(scores))], user=user)


def results_of(eval_set, *systems):
    eval_set = EvalSet.objects.get(pk=eval_set.pk)
    return Results(eval_set, Runs.of(eval_set).choose(systems))


def means(eval_set, *systems, name="COMET"):
    results = results_of(eval_set, *systems)
    measure = results.measures.get(name)
    return {system: measure.score(each) for system, each in results.statistics(measure).items()} if measure else {}


def table(**systems):
    """A set of four examples without texts. Each system has its scores by name."""
    scored = [
        SystemOutputs(system, [Output()] * 4, scores=[OutsideScore(name, values) for name, values in own.items()])
        for system, own in systems.items()
    ]
    return Dataset("ferry", "generation", [Example(facts={"id": at}) for at in range(4)], scored)


def test_scores_come_with_their_set_and_say_where_from(task):
    (dataset,) = read_tree(tree(flat_set()), ReadOptions())
    dataset.systems[0].scores += [
        OutsideScore("COMET", HIGH, origin="a.score"),
        OutsideScore("da", LOW, by_people=True),
    ]

    (imported,) = import_datasets(task=task, datasets=[dataset], user=None)

    assert "stored the scores COMET, da of good" in imported.summary
    assert means(task.sets.get()) == {"good": 0.75}
    assert set(Score.objects.values_list("origin", "note")) == {("outside", "a.score"), ("people", "")}


@pytest.mark.database
def test_a_refused_score_leaves_nothing_of_its_import(eval_set):
    give(eval_set, "good", HIGH)

    with pytest.raises(InputError, match="COMET is better when higher"):
        send(eval_set, "new", POOR, OutsideScore("A" * 200, LOW), OutsideScore("comet", LOW, higher_is_better=False))

    assert list(Runs.of(eval_set).newest) == ["good", "poor"]
    assert outside.stored_in(eval_set).count() == 1


def test_a_new_version_inherits_nothing_and_going_back_keeps_the_scores(eval_set, people):
    give(eval_set, "good", HIGH)
    send(eval_set, "good", POOR)
    assert means(eval_set, "good", "good@1") == {"good@1": 0.75}

    give(eval_set, "good", LOW)
    give(eval_set, "good@1", LOW, name="other")
    restore_version(eval_set=eval_set, system="good", version=1, user=people["manager"])

    assert means(eval_set, "good@1", "good@2", "good@3") == {"good@1": 0.75, "good@2": 0.25, "good@3": 0.75}
    assert means(eval_set, name="other") == {"good": 0.25}


def test_scores_beside_earlier_outputs_go_to_that_version(eval_set):
    send(eval_set, "good", POOR)

    send(eval_set, "good", GOOD, OutsideScore("COMET", HIGH))

    assert means(eval_set, "good", "good@1") == {"good@1": 0.75}


def test_a_rescore_and_other_metrics_leave_them_alone(eval_set, run_jobs):
    give(eval_set, "good", HIGH)

    scheduling.configure_set(eval_set=eval_set, metrics=["ter"], settings=eval_set.settings)
    scheduling.start_scoring(eval_set=eval_set, again=True)
    run_jobs()

    assert list(results_of(eval_set).measures) == ["ter", "COMET"]
    assert means(eval_set) == {"good": 0.75}


def test_only_changed_references_make_them_outdated(eval_set, store, task, people):
    give(eval_set, "good", HIGH)
    give(eval_set, "good", HIGH, name="Kiwi-src")
    give(eval_set, "good", HIGH, name="da", by_people=True)
    (dataset,) = read_tree(tree(flat_set(tag_topic=["a", "b", "c", "d"])), ReadOptions())
    dataset.examples = [replace(example, document="one") for example in dataset.examples]
    import_datasets(task=task, datasets=[dataset], user=None)
    assert results_of(eval_set).outdated == {}

    store(flat_set(ref_A=OTHER_REFERENCES), replace_references=True)
    give(eval_set, "poor", LOW)
    assert results_of(eval_set).outdated == {"COMET": ["good"]}
    assert means(eval_set) == {"good": 0.75, "poor": 0.25}

    gold.restore_gold(replaced=ReplacedGold.objects.first(), user=people["manager"])
    assert results_of(eval_set).outdated == {"COMET": ["poor"]}


def test_the_same_values_change_nothing_and_others_keep_the_earlier_ones(eval_set, task):
    give(eval_set, "good", [1, None, 0.5, 0])
    assert give(eval_set, "GOOD", [1.0, None, 0.5, 0.0], name="Comet").changes == []

    assert "replaced the score COMET of good" in give(eval_set, "good", LOW).summary

    earlier = ReplacedScore.objects.get()
    assert outside.as_given(earlier).values == [1, None, 0.5, 0]
    assert earlier.change.text == "ferry: replaced the score COMET of good"
    assert means(eval_set) == {"good": 0.25}


def test_one_value_for_the_set_does_not_replace_values_per_example(eval_set):
    give(eval_set, "good", HIGH)

    assert "keeps its values per example" in give(eval_set, "good", (), whole=0.1).summary
    assert means(eval_set) == {"good": 0.75}


def test_a_direction_holds_for_a_name_until_it_is_stated_for_all_systems(eval_set):
    give(eval_set, "good", LOW, higher_is_better=False)
    give(eval_set, "poor", HIGH)
    assert not results_of(eval_set, "poor").measure("COMET").higher_is_better
    with pytest.raises(InputError, match="better when lower"):
        give(eval_set, "poor", HIGH, higher_is_better=True)

    both = {name: [OutsideScore("COMET", own, higher_is_better=True)] for name, own in (("good", LOW), ("poor", HIGH))}

    assert import_runs(eval_set=eval_set, scores=both, user=None).changes == ["COMET is now better when higher"]
    assert results_of(eval_set, "good").measure("COMET").higher_is_better


def test_a_score_gives_way_to_one_of_ours_with_its_name(eval_set):
    give(eval_set, "good", HIGH, name="mqm")
    Score.objects.filter(name="bleu").update(name="human:1", metric="human", options={}, revision=None)

    assert means(eval_set, name="mqm (outside)") == {"good": 0.75}


def test_a_table_of_scores_takes_no_references_since_it_has_no_outputs_to_score(task):
    scores = table(a={"COMET": HIGH})
    import_datasets(task=task, datasets=[scores], user=None)
    examples = [replace(each, references=(text,)) for each, text in zip(scores.examples, REFERENCES, strict=True)]

    with pytest.raises(InputError, match="is a table of scores"):
        import_datasets(task=task, datasets=[replace(scores, examples=examples, reference_names=("A",))], user=None)


def test_without_texts_changed_scores_are_a_new_version(task, people):
    def versions(**systems):
        (imported,) = import_datasets(task=task, datasets=[table(**systems)], user=None)
        return {run.system: (run.version, run.created) for run in imported.runs}

    assert versions(a={"COMET": HIGH}, b={"COMET": LOW}) == {"a": (1, True), "b": (1, True)}
    assert versions(a={"COMET": LOW}, b={"COMET": LOW, "more": HIGH}) == {"a": (2, True), "b": (1, False)}
    assert versions(a={"COMET": HIGH}) == {"a": (1, False)}
    eval_set = task.sets.get()
    assert means(eval_set, "a", "a@1") == {"a": 0.25, "a@1": 0.75}

    restore_version(eval_set=eval_set, system="a", version=1, user=people["manager"])
    give(eval_set, "c", HIGH)

    assert means(eval_set) == {"a": 0.75, "b": 0.25, "c": 0.75}
    assert not ReplacedScore.objects.exists()


def test_a_table_of_scores_alone_joins_stored_outputs(eval_set, task):
    import_datasets(task=task, datasets=[table(good={"COMET": HIGH})], user=None)
    assert (means(eval_set), Runs.of(eval_set).earlier) == ({"good": 0.75}, {})

    with pytest.raises(InputError, match="has no outputs of 'typo'"):
        import_datasets(task=task, datasets=[table(typo={"COMET": HIGH})], user=None)


def test_a_team_member_scores_only_their_own_system_and_replaces_only_their_own_values(eval_set, people):
    member = people["submitter"]
    give(eval_set, "good", HIGH)
    send(eval_set, "mine", POOR, user=member)
    give(eval_set, "mine", LOW, name="official", user=people["manager"])
    give(eval_set, "good", LOW, name="da", by_people=True)

    give(eval_set, "mine", HIGH, user=member)
    give(eval_set, "mine", LOW, user=member)

    assert means(eval_set) == {"good": 0.75, "mine": 0.25}
    for system, name in (("good", "new"), ("mine", "official"), ("mine", "DA")):
        with pytest.raises(PermissionDenied):
            give(eval_set, system, HIGH, name=name, user=member)


def test_on_a_benchmark_what_a_submitter_reports_never_stands_among_the_organisers_scores(eval_set, task, people):
    submissions.make_public(task=task, user=None)
    send(eval_set, "mine", POOR, OutsideScore("COMET", HIGH, higher_is_better=False), user=people["submitter"])
    assert results_of(eval_set).measure("COMET").label == "COMET (self-reported)"

    give(eval_set, "good", LOW, higher_is_better=True)

    assert (means(eval_set), means(eval_set, name="COMET (self-reported)")) == ({"good": 0.25}, {"mine": 0.75})
    with pytest.raises(PermissionDenied, match="organisers give"):
        give(eval_set, "mine", LOW, name="comet", user=people["submitter"])


def test_a_submitter_cannot_fill_the_leaderboard_with_columns(eval_set, task, people):
    submissions.make_public(task=task, user=None)
    scores = [OutsideScore(f"s{number}", HIGH) for number in range(MOST_REPORTED_SCORES + 1)]

    with pytest.raises(InputError, match="at most"):
        send(eval_set, "mine", POOR, *scores, user=people["submitter"])


def test_values_left_over_from_other_outputs_are_stored_only_when_sent_by_themselves(eval_set):
    send(eval_set, "good", GOOD, OutsideScore("COMET", HIGH))

    imported = send(eval_set, "good", POOR, OutsideScore("COMET", HIGH))

    assert "left out COMET of good" in imported.summary
    assert means(eval_set, "good", "good@1") == {"good@1": 0.75}
    give(eval_set, "good", HIGH)
    assert means(eval_set, "good") == {"good": 0.75}


def test_a_file_of_scores_adds_a_system_to_a_stored_set_without_texts(task):
    import_datasets(task=task, datasets=[table(old={"COMET": HIGH})], user=None)
    eval_set, rows = task.sets.get(), "system,id,score_COMET\nnew,3,4\nnew,2,3\nnew,1,2\nnew,0,1\n"

    reading = read_for_set(eval_set, Handed(scores=inputs({"new.csv": rows})), ReadOptions(), None)
    import_onto(eval_set=eval_set, reading=reading, user=None)

    assert means(eval_set) == {"old": 0.75, "new": 2.5}


@pytest.mark.parametrize("in_layout", [False, True])
def test_scores_alone_for_a_stored_reference_make_it_a_system(store, in_layout):
    eval_set, content = store(LAYOUT, score=False), block("Claude-3.5", *LOW) + block("refA", *HIGH)
    files = {"metric-scores/en-de/QE-src.seg.score": content}
    handed = Handed(tree(files)) if in_layout else Handed(scores=inputs(files))

    import_onto(eval_set=eval_set, reading=read_for_set(eval_set, handed, ReadOptions(), None), user=None)

    assert means(eval_set, name="QE-src") == {"Claude-3.5": 0.25, "refA": 0.75}
    assert eval_set.runs.get(system__name="refA").reference == "refA"


def test_only_a_manager_makes_a_system_of_a_reference(eval_set, people):
    with pytest.raises(InputError, match="no system named 'A'"):
        give(eval_set, "A", HIGH, user=people["submitter"])

import random
import re

import pytest

from annotations.models import Assignment
from scoring.data import Output
from scoring.oie.tuples import output_of, relation_of
from scoring.registry import get_kind
from tests.annotations.sessions.helpers import SYSTEMS, numbered_set, output, outputs
from tests.fixtures.files import lines
from tests.fixtures.tiers import cases, exhaustive

REAL = outputs(range(6))


def foreign_span(text):
    """The first word that belongs to another example, as a careful reader would find it."""
    return next(word.span() for word in re.finditer(r"[a-h](\d)", text) if word[1] != text[-1])


def attentive(rater, item, protocol, options):
    damaged = [text not in REAL for text in item["texts"]]
    if any(damaged) and protocol != "pairwise" and not options:
        assert rater.label(item, *foreign_span(item["text"])).status_code == 201
    preferred = damaged.index(False) if protocol == "pairwise" else None
    return {"mqm": {}, "esa": {"score": 20 if any(damaged) else 80}, "pairwise": {"preferred": preferred}}[protocol]


@pytest.mark.parametrize(
    ("protocol", "options", "careless"),
    [
        ("mqm", {}, {}),
        ("esa", {}, {"score": 80}),
        exhaustive("esa", {"spans": False}, {"score": 80}),
        ("pairwise", {}, {"preferred": None}),
    ],
)
def test_an_attentive_rater_passes_and_a_careless_one_fails(start, protocol, options, careless):
    study = start(protocol=protocol, options=options, overlap=2, check_share=1)
    while item := study.first.next():
        study.first.submit(item, response=attentive(study.first, item, protocol, options))
    study.second.items(**careless)
    results = {name: (each["checks_passed"], each["checks_failed"]) for name, each in study.people().items()}
    assert results == {"rater1": (6, 0), "rater2": (0, 6), "rater3": (0, 0)}
    assert study.ratings() == {"wanted": 36, "done": 36, "claimed": 0}


@pytest.mark.parametrize("seed", range(cases(3)))
def test_every_rater_meets_one_check_in_each_five_examples(start, store, seed):
    store(numbered_set(10, "long"), score=False)
    study = start(set="long", systems=SYSTEMS[:1], overlap=3, sample=10, seed=seed, check_share=1 / 5)
    study.finish()
    for name in study.people():
        own = Assignment.objects.filter(rater__user__username=name).order_by("order")
        examples = [each.position for each in own if each.purpose == "rating"]
        assert [examples.index(each.position) // 5 for each in own if each.purpose == "check"] == [0, 1]


def test_a_check_that_short_outputs_put_off_comes_with_the_first_long_one(start, store):
    files = numbered_set(name="short")
    for system, last in zip(SYSTEMS, ("5", output(5, 1), "5"), strict=True):
        files[f"short/pred_{system}.txt"] = lines([*(f"x {n} y" for n in range(5)), last])
    store(files, score=False)
    study = start(set="short", check_share=1 / 2)
    study.first.rate()
    assert [each.position for each in Assignment.objects.filter(purpose="check")] == [5]


def test_a_label_elsewhere_does_not_pass_a_check(start):
    study = start(sample=1, check_share=1)
    while item := study.first.next():
        study.first.label(item, 0, 1)
        study.first.submit(item)
    assert study.people()["rater1"]["checks_failed"] == 1


def test_checks_are_in_no_score_and_no_export(start):
    study = start(check_share=1)
    while item := study.first.next():
        study.first.submit(item, response=attentive(study.first, item, "mqm", {}))
    assert [each["mqm"] for each in study.lead.get(study.url + "report/").json()["systems"].values()] == [0, 0, 0]
    assert b"".join(study.lead.get(study.url + "labels/?format=jsonl").streaming_content) == b""


def test_a_check_looks_like_real_work_in_every_answer_and_has_no_fixed_place(start):
    study, shapes, places, count = start(check_share=1), set(), set(), 0
    rater = study.first
    while item := rater.next():
        before = rater.client.get(study.url).json()["progress"]
        draft = rater.client.get(f"/api/v1/assignments/{item['id']}/draft/").json()
        answers = [item, draft, rater.label(item).json(), rater.submit(item).json()]
        after = rater.client.get(study.url).json()["progress"]
        assert item["text"] in draft["html"]
        steps = [after[name] - before[name] for name in ("done", "left")]
        shapes.add(repr([[sorted(answer) for answer in answers], answers[3]["state"], answers[3]["response"], steps]))
        if item["text"] not in REAL:
            places.add(count % 4)
        count += 1
    assert (count, len(shapes)) == (24, 1)
    assert len(places) > 1
    dealt = list(Assignment.objects.order_by("submitted_at").values_list("pk", flat=True))
    assert dealt == sorted(dealt)


@pytest.mark.parametrize(
    ("text", "donor"),
    [
        ("Die Fähre 😀 legt um neun Uhr ab.", "Bring bitte einen warmen Mantel mit!"),
        ("渡轮将在明天早上九点准时从码头出发", "请带上一件暖和的外套和一把雨伞"),
    ],
)
def test_damage_puts_foreign_words_exactly_where_it_says(text, donor):
    made = get_kind("generation").damage(Output(text), donor, random.Random(1))
    copy = made.output.text
    assert copy[made.start : made.end] in donor
    assert text.startswith(copy[: made.start])
    assert text.endswith(copy[made.end :])


def test_a_short_output_makes_no_check():
    assert get_kind("generation").damage(Output("Ja, gut."), "Bring einen warmen Mantel mit!", random.Random(1)) is None


def test_a_tuple_is_damaged_by_swapping_its_arguments():
    made = get_kind("oie").damage(
        output_of([relation_of("left", "Cy"), relation_of("sold", "Ann", "it")]), "", random.Random(1)
    )
    assert made.output == output_of([relation_of("left", "Cy"), relation_of("sold", "it", "Ann")])
    assert made.tuple_index == 1

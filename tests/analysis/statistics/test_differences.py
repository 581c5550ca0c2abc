import pytest
from sacrebleu import corpus_chrf
from statsmodels.stats.multitest import multipletests

from tests.analysis.statistics.helpers import PAGE, SET, get, opened
from tests.fixtures.files import flat_set

SIZE = 60
# The first 20 are about the law, where `b` loses "das Gericht". The last 20 have long sources.
LAW = list(range(20))
REFERENCES = [f"{'das Gericht' if at in LAW else 'ein Kind'} sieht heute Fall{at}" for at in range(SIZE)]
A = [text.replace("Fall59", "nichts") for text in REFERENCES]
B = [text.replace("das Gericht", "die Speise") for text in REFERENCES]


@pytest.fixture
def found(store, viewer):
    sources = ["a b" if at < 40 else "a b c d e" for at in range(SIZE)]
    topics = ["law" if at in LAW else "tiny" if at < 23 else "home" for at in range(SIZE)]
    columns = {"src_en": sources, "ref_A": REFERENCES, "pred_a": A, "pred_b": B, "tag_topic": topics}
    store(flat_set(pred_good=None, pred_poor=None, **columns))
    return get(viewer, "differences/", a="a", b="b", metric="chrf")


def test_slices_are_ranked_by_gap_and_only_the_real_ones_are_significant(found):
    assert [(each["name"], each["significant"]) for each in found["slices"]] == [
        ("law", True),
        ("2 source tokens", True),
        ("3–5 source tokens", False),
        ("home", False),
    ]
    assert found["slices"][0]["delta"] == pytest.approx(100 - corpus_chrf(B[:20], [REFERENCES[:20]]).score)


def test_p_values_are_corrected_for_the_number_of_slices(found):
    raw, corrected = ([each[name] for each in found["slices"]] for name in ("p_uncorrected", "p_value"))
    assert corrected == pytest.approx(multipletests(raw, method="holm")[1].tolist(), abs=0)
    assert corrected[0] > raw[0]


def test_a_slice_opens_its_examples_with_the_largest_gap_first(found, viewer):
    law, _, long, _ = (opened(viewer, each["url"]) for each in found["slices"])
    assert (sorted(law), long) == (LAW, [59, *range(40, 59)])


def test_ngrams_that_only_one_has_right_open_their_examples(found, viewer):
    of_a, of_b = ({each["text"]: each for each in found["ngrams"][side]} for side in "ab")
    assert (of_a["das Gericht"]["gained"], opened(viewer, of_a["das Gericht"]["url"])) == (20, LAW)
    assert "sieht" not in of_a
    assert set(of_b) == {"Fall59", "heute Fall59", "sieht heute Fall59", "Kind sieht heute Fall59"}
    assert opened(viewer, of_b["Fall59"]["url"]) == [59]


def test_word_accuracy_is_split_by_frequency(found, viewer):
    once, often = found["words"]
    assert (once["name"], once["words"], often["name"], often["words"]) == ("1", 60, "10–99", 240)
    assert (once["score_a"], once["score_b"]) == pytest.approx((200 * 59 / (60 + 59), 100))
    assert (often["score_a"], often["score_b"]) == pytest.approx((100, 200 * 200 / (240 + 200)))
    assert (opened(viewer, once["ahead"]["b"]["url"]), opened(viewer, often["ahead"]["a"]["url"])) == ([59], LAW)


def test_findings_follow_the_slice(found, viewer):
    home = get(viewer, "differences/", a="a", b="b", tag="home")
    assert (home["ngrams"]["a"], [each["origin"] for each in home["slices"]]) == ([], ["length", "length"])


def test_the_page_shows_the_findings_and_they_leave_as_files(found, signed_in, viewer):
    page = signed_in("viewer").get(f"{PAGE}compare/?a=a&b=b").text
    assert all(f'data-table="{name}"' in page for name in ("slices", "ngrams-a", "ngrams-b", "words"))
    assert "das Gericht,20,0,20" in viewer.get(f"{SET}differences/?a=a&b=b&format=csv&table=ngrams-a").text


def test_a_system_does_not_differ_from_itself(found, viewer):
    same = get(viewer, "differences/", a="a", b="a")
    assert (same["ngrams"], {each["p_value"] for each in same["slices"]}) == ({"a": [], "b": []}, {1})


def test_the_leaderboard_warns_when_metrics_pick_different_winners(store, signed_in, viewer):
    # One has the words but for their endings, the other only the short words.
    columns = {
        "ref_A": ["so ist es ja Donaudampfschiff Kapitänsmütze"] * 8,
        "pred_stems": ["soo istt ess jaa Donaudampfschiffe Kapitänsmützen"] * 8,
        "pred_short": ["so ist es ja x y"] * 8,
    }
    store(flat_set(src_en=None, tag_topic=None, pred_good=None, pred_poor=None, **columns))
    assert get(viewer, "scores/")["disagreements"] == [
        {"short": {"bleu": {"significant": True}}, "stems": {"chrf": {"significant": True}}}
    ]
    assert "The metrics disagree" in signed_in("viewer").get(PAGE).text


def test_many_disputed_pairs_take_one_line(store, signed_in):
    texts = {"stems": "soo istt ess jaa Donaudampfschiffe Kapitänsmützen", "short": "so ist es ja x y"}
    columns = {f"pred_{name}{number}": [text] * 8 for name, text in texts.items() for number in (1, 2)}
    reference = ["so ist es ja Donaudampfschiff Kapitänsmütze"] * 8
    store(flat_set(src_en=None, tag_topic=None, pred_good=None, pred_poor=None, ref_A=reference, **columns))
    assert "<summary>The metrics disagree about which is better in 4 pairs" in signed_in("viewer").get(PAGE).text


def test_metrics_that_agree_or_only_explain_give_no_warning(store, signed_in, viewer):
    store(
        flat_set(pred_good=["a b c d x"] * 4, pred_poor=["a"] * 4, ref_A=["a b c d"] * 4),
        metrics=("wer", "chrf", "wer_ins"),
    )
    assert get(viewer, "scores/")["disagreements"] == []
    assert "The metrics disagree" not in signed_in("viewer").get(PAGE).text

import json

import numpy as np
import pytest

import scoring
from scoring import registry
from scoring.data import Example, Output
from scoring.execution import progress
from scoring.metric import Gold
from scoring.neural import token_similarity
from scoring.neural.token_similarity import matching_at
from tests.fixtures.neural import SMALL_BERT, SMALL_MODEL

OUTPUTS = [
    "The boat leaves at nine.",
    "  Bring a coat 😀 [SEP] please",
    "tickets",
    "The boat leaves at nine.",
    "a b " * 300,
]
REFERENCES = [
    ["The ferry departs at nine o'clock.", "The boat leaves."],
    ["Take a warm jacket with you!"],
    ["Tickets are sold on board.", "tickets", "fares"],
    ["Nothing alike here"],
    ["b a " * 280],
]


def evaluated(outputs, references):
    metric = registry.create_metric("bert_score", **SMALL_BERT)
    gold = Gold([Example(references=tuple(own)) for own in references])
    return metric, metric.evaluate(gold, [None if text is None else Output(text) for text in outputs])


def test_every_sentence_has_the_precision_recall_and_f1_of_bert_score():
    from bert_score import BERTScorer

    precision, recall, f1 = BERTScorer(**SMALL_BERT).score(OUTPUTS, REFERENCES)
    metric, statistics = evaluated(OUTPUTS, REFERENCES)

    assert [measure.name for measure in metric.measures] == ["bert_score", "bert_score_p", "bert_score_r"]
    for measure, expected in zip(metric.measures, (f1, precision, recall), strict=True):
        assert measure.sentence_scores(statistics) == pytest.approx(100 * expected.numpy(), abs=1e-3)


@pytest.mark.parametrize("model", ["distilbert/distilbert-base-uncased", "FacebookAI/roberta-base"])
@pytest.mark.exhaustive
def test_headlines_get_the_recorded_scores_with_the_tuned_layer(shared_data, model):
    folder = shared_data / "text/nested/summarization/headlines"
    outputs, references = (
        (folder / name).read_text().split("\n")[:50] for name in ("sys1/prediction.txt", "reference_0.txt")
    )
    sets = json.loads((shared_data / "text/expected.json").read_text())["sets"]
    expected = sets["nested/summarization/headlines"]["systems"]["sys1"]["refs:0"]["bertscore_first50"][model]

    result = scoring.score("bert_score", outputs, references, model_type=model, threads=1)

    assert result.statistics.rows.mean(axis=0)[:3] == pytest.approx(
        [expected[key] for key in ("F1", "P", "R")], abs=1e-5
    )
    assert f"model:{model}|layer:{expected['num_layers']}|" in result.signature


def test_a_blank_text_scores_zero_and_a_blank_beside_other_references_is_ignored():
    outputs = ["", " ", "\u200b", "a cat", "a cat"]
    result = scoring.score("bert_score", outputs, ["a cat", "", "a cat", "", ["", "a cat"]], **SMALL_BERT)

    assert result.sentences == pytest.approx([0, 0, 0, 0, 100], abs=1e-3)
    assert result.corpus == pytest.approx(20, abs=1e-3)


def test_a_text_is_embedded_once_and_references_not_again_for_the_next_system(monkeypatch):
    encoder = registry.create_metric("bert_score", **SMALL_BERT).encoder()
    embed, seen = encoder.embed, []
    monkeypatch.setattr(encoder, "embed", lambda texts: seen.extend(texts) or embed(texts))
    references = ["once upon a time", "the end", "the end"]

    for outputs in (["long ago", "finish", "finish"], ["back then", "the end", ""]):
        scoring.score("bert_score", outputs, references, **SMALL_BERT)

    assert sorted(seen) == ["back then", "finish", "long ago", "once upon a time", "the end"]


def test_batches_hold_texts_of_like_length_and_progress_rises_to_one(monkeypatch):
    from scoring.neural.encoders.base import BATCH_TOKENS

    encoder = registry.create_metric("bert_score", **SMALL_BERT).encoder()
    embed, batches, shares = encoder.embed, [], []
    monkeypatch.setitem(BATCH_TOKENS, encoder.device, 1024)
    monkeypatch.setattr(encoder, "embed", lambda texts: batches.append(list(texts)) or embed(texts))
    outputs = ["one", "long " * 500, "two", "wide " * 500]

    with progress.listening(shares.append):
        scoring.score("bert_score", outputs, ["batched"] * 4, **SMALL_BERT)

    assert [set(batch) for batch in batches] == [{"batched"}, {outputs[1], outputs[3]}, {"one", "two"}]
    assert 0 < shares[0] < shares[1] < shares[2] == 1


def test_tokens_point_into_the_texts_and_average_to_precision_and_recall():
    output, references = "  😀 The boat leaves", ["", "Fares are low.", "the ferry leaves"]
    _, statistics = evaluated(["", output], [["x"], references])
    matching = matching_at(statistics, 1)

    assert matching.reference_place == 2
    assert [output[token.start : token.end] for token in matching.output] == ["😀", "The", "boat", "leaves"]
    assert [references[2][slice(*token.partner)] for token in matching.output[1:]] == ["the", "ferry", "leaves"]
    means = [np.mean([token.similarity for token in side]) for side in (matching.output, matching.reference)]
    assert means == pytest.approx(100 * statistics.rows[1, 1:3], abs=0.5)
    assert matching_at(statistics, 0).output == []


def test_scoring_a_changed_example_again_equals_scoring_all():
    changed = [REFERENCES[0], ["Bring a coat", "or two"], REFERENCES[2]]
    metric, before = evaluated(OUTPUTS[:3], REFERENCES[:3])
    _, expected = evaluated(OUTPUTS[:3], changed)

    after = metric.rescore(before, [1], Gold([Example(references=tuple(changed[1]))]), [Output(OUTPUTS[1])])

    assert after.rows == pytest.approx(expected.rows, abs=1e-5)
    assert after.detail["tokens"] == pytest.approx(expected.detail["tokens"].astype(int), abs=1)
    assert after.detail["bounds"].tolist() == expected.detail["bounds"].tolist()


def test_a_very_large_set_keeps_its_scores_but_no_tokens(monkeypatch):
    monkeypatch.setattr(token_similarity, "MAX_EXAMPLES", 1)
    _, statistics = evaluated(["a cat", "a dog"], [["a cat"], ["a dog"]])

    assert statistics.rows == pytest.approx(np.ones((2, 4)), abs=1e-5)
    assert matching_at(statistics, 1).output == []


def test_references_that_are_cut_short_draw_a_warning():
    with pytest.warns(UserWarning, match="first 512 subwords of a text, which cuts 1 of the references"):
        scoring.score("bert_score", ["a", "b"], ["word " * 511, "word " * 510], **SMALL_BERT)


@pytest.mark.parametrize(
    ("lang", "theirs"), [("en-GB", "en"), ("zho_Hans", "zh"), ("tr", "tr"), ("de", "de"), ("", "")]
)
def test_the_default_model_is_that_of_bert_score(lang, theirs):
    from bert_score.utils import lang2model

    assert registry.create_metric("bert_score", lang=lang).model.endswith(lang2model[theirs])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"model_type": SMALL_MODEL}, "Give bert_score's option num_layers"),
        ({"model_type": SMALL_MODEL, "num_layers": 7}, "between 0 and 6"),
        ({"num_layers": "9"}, "must be a whole number"),
    ],
)
def test_a_layer_that_is_unknown_or_absent_is_refused(options, message):
    with pytest.raises(scoring.InputError, match=message):
        scoring.score("bert_score", ["a"], ["a"], **options)

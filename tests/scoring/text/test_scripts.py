"""With no language named, the script of the references chooses how words are split."""

import json
import unicodedata

import jiwer
import pytest
import sacrebleu
from rouge_score.rouge_scorer import RougeScorer

import scoring
from scoring import registry
from scoring.data import Example, Output
from scoring.errors import Unavailable
from scoring.evaluation.evaluate import evaluate_set
from scoring.formats.inputs import ReadOptions
from scoring.formats.scripts import script_language
from scoring.metric import Gold
from scoring.text import languages, mecab
from scoring.text.detection import Splitting, splitting_of
from tests.fixtures.files import tree
from tests.fixtures.reading import read_tree

# By language: a reference, an output, and the tokeniser.
PAIRS = {
    "zh": ("渡轮每天早上七点离开码头。", "渡轮每天上午七点离开码头。", "zh"),
    "ja": ("フェリーは毎朝七時に港を出ます。", "フェリーは毎朝八時に港を出ます。", "ja-mecab"),
    "th": ("เรือออกจากท่าตอนเจ็ดโมงเช้า", "เรือออกจากท่าตอนแปดโมงเช้า", "char"),
    "lo": ("ເຮືອອອກຈາກທ່າຕອນເຊົ້າ", "ເຮືອອອກຈາກທ່າຕອນແລງ", "char"),
    "km": ("កប៉ាល់ចេញពីកំពង់ផែពេលព្រឹក", "កប៉ាល់ចេញពីកំពង់ផែពេលល្ងាច", "char"),
    "my": ("သင်္ဘောမနက်ထွက်မယ်", "သင်္ဘောညနေထွက်မယ်", "char"),
}
CHINESE, CHINESE_OUTPUT, _ = PAIRS["zh"]
KOREAN = "배는 매일 아침 일곱 시에 항구를 떠납니다."


@pytest.mark.parametrize(
    ("text", "lang"),
    [
        ("渡輪每天早上七點離開碼頭。", "zh"),
        ("苹果公司在2024年发布了 iPhone 16 Pro 和新的 MacBook。", "zh"),
        ("他们说这部电影的原名是《となりのトトロ》，没错。", "zh"),
        ("渡轮 每天 早上 九点 出发 。", "zh"),
        ("東京都知事選挙の開票速報", "ja"),
        ("横浜駅発、神奈川県庁前経由", "ja"),
        ("東京都新宿区西新宿二丁目", "ja"),
        ("国際連合安全保障理事会", "ja"),
        ("子曰學而時習之", "zh"),
        ("他对服务员说了一声안녕하세요就走了。", "zh"),
        ("朴 大統領은 訪美 日程을 發表했다", ""),
        ("大韓民國의 수도는 서울입니다.", ""),
        (unicodedata.normalize("NFD", "バスがでます。"), "ja"),
        ("The sign said 请勿吸烟, so he put his pipe away.", ""),
        ("आज सुबह नाव देर से चली", ""),
        ("12:30", ""),
    ],
)
def test_mixed_text_goes_by_its_bulk(text, lang):
    assert script_language([text]) == lang


@pytest.mark.parametrize("is_named", [False, True])
@pytest.mark.parametrize("lang", PAIRS)
def test_bleu_equals_sacrebleu_with_the_tokeniser_of_the_language(lang, is_named):
    reference, output, tokenizer = PAIRS[lang]
    result = scoring.score("bleu", [output], [reference], lang=lang if is_named else None)
    assert result.corpus == pytest.approx(
        sacrebleu.BLEU(tokenize=tokenizer).corpus_score([output], [[reference]]).score
    )
    assert f"|tok:{tokenizer}" in result.signature


@pytest.mark.filterwarnings("ignore:METEOR", "ignore:CIDEr")
@pytest.mark.parametrize("metric", ["bp", "nist", "gleu", "ribes", "meteor", "cider", "rouge_l", "wer", "wer_sub"])
def test_every_metric_over_words_says_that_it_took_the_tokeniser(metric):
    assert "|tok:zh" in scoring.score(metric, [CHINESE_OUTPUT], [CHINESE]).signature


@pytest.mark.parametrize("lang", ["zh", "th"])
@pytest.mark.parametrize("metric", ["wer", "ter"])
def test_edits_are_counted_in_characters(metric, lang):
    reference, output, _ = PAIRS[lang]
    assert scoring.score(metric, [output], [reference]).corpus == pytest.approx(100 * jiwer.cer(reference, output))


@pytest.mark.parametrize(("text", "options"), [(KOREAN, {"lang": "ko"}), ("It leaves at seven.", {"tokenize": "char"})])
def test_wer_keeps_to_spaces_where_the_language_has_them(text, options):
    output = text.replace(".", "!")
    assert scoring.score("wer", [output], [text], **options).corpus == pytest.approx(100 * jiwer.wer(text, output))


@pytest.mark.parametrize("options", [{"tokenize": "13a"}, {"tokenize": "none"}, {"lang": "en"}])
@pytest.mark.parametrize(("metric", "score"), [("bleu", 0), ("ter", 100), ("wer", 100)])
def test_what_is_named_wins(metric, score, options):
    with pytest.warns(UserWarning, match="split at spaces"):
        assert scoring.score(metric, [CHINESE_OUTPUT], [CHINESE], **options).corpus == score


def test_without_mecab_japanese_is_split_into_characters(monkeypatch):
    def missing(tokenizer):
        raise Unavailable("no MeCab")

    monkeypatch.setattr(mecab, "_load", missing)
    assert "|tok:char|" in scoring.score("bleu", [PAIRS["ja"][1]], [PAIRS["ja"][0]]).signature


@pytest.mark.parametrize(("lang", "tokenizer"), [(None, "13a"), ("ko", "ko-mecab")])
def test_korean_is_split_at_its_spaces_unless_it_is_named(lang, tokenizer):
    output = KOREAN.replace("항구를", "항구에서")
    expected = sacrebleu.corpus_bleu([output], [[KOREAN]], tokenize=tokenizer).score
    assert scoring.score("bleu", [output], [KOREAN], lang=lang).corpus == pytest.approx(expected)


def test_japanese_that_is_too_long_for_mecab_is_split_into_characters():
    assert "|tok:char|" in scoring.score("bleu", ["あ"], ["あ" * 20_001]).signature


def test_mecab_reads_past_a_nul():
    assert mecab.segment("港\0船", "ja-mecab").split() == ["港", "\0", "船"]


def test_a_part_of_a_set_is_split_like_the_whole():
    gold = Gold([Example(references=(text,)) for text in ("one two three four five " * 3, CHINESE)])
    outputs = {"ours": [Output("one"), Output(CHINESE_OUTPUT)]}
    (result,) = evaluate_set(gold, [registry.create_metric("wer")], outputs, positions=[1])
    assert result.systems["ours"].rows.tolist() == [[1, 1]]


@pytest.mark.parametrize(
    "reference",
    [
        "The well-known café doesn't open before 9.30 on Sundays.",
        "the café isn't open",
        "José's sign said 禁烟, so the town's mayor wouldn't light his pipe.",
    ],
)
def test_english_with_a_few_other_letters_has_the_rouge_of_the_standard_tool(reference):
    output = "The well known café isn't open, said the mayor of the town."
    expected = RougeScorer(["rouge1"]).score(reference, output)["rouge1"].fmeasure
    assert scoring.score("rouge_1", [output], [reference]).corpus == pytest.approx(100 * expected)


@pytest.mark.parametrize("text", ["Die Fähre legt am Morgen im Hafen ab.", "Het café is op zondag om negen uur open."])
def test_another_language_with_as_few_accents_keeps_them(text):
    assert "|tok:13a|" in scoring.score("rouge_1", [text], [text]).signature


@pytest.mark.parametrize(
    ("text", "tokenizer"), [("The café is shut.", "ascii"), ("Die Fähre legt am Morgen im Hafen ab.", "13a")]
)
def test_plain_prose_is_told_without_loading_the_identifier(monkeypatch, text, tokenizer):
    monkeypatch.setattr(languages, "likeliest_language", None)
    assert f"|tok:{tokenizer}|" in scoring.score("rouge_1", [text] * 30, [text] * 30).signature


@pytest.mark.parametrize(
    ("config", "reference", "options", "expected"),
    [
        ("__vizseq_cfg__.json", CHINESE, {}, Splitting("zh", "zh", True)),
        ("__vizseq_cfg__.json", "วันนี้ฝนตกหนักมาก เรือออกจากท่าตอนเช้า", {}, Splitting("th", "char", True)),
        ("__vizseq_cfg__.json", "It leaves, at last.", {}, Splitting("", "13a", False)),
        ("__vizseq_cfg__.json", "It leaves , at last .", {}, Splitting("", "none", False)),
        ("__vizseq_cfg__.json", "渡轮 每天 早上 九点 出发 。", {}, Splitting("", "none", False)),
        ("__vizseq_cfg__.json", CHINESE, {"tokenize": "none"}, Splitting("", "none", False)),
        ("__cfg__.json", CHINESE, {}, Splitting("", "none", False)),
    ],
)
def test_the_none_that_vizseq_writes_counts_only_for_tokenised_text(config, reference, options, expected):
    files = {f"dev/{config}": json.dumps({"tokenization": "none"}), "dev/ref_A.txt": reference, "dev/pred_x.txt": "x"}
    (dataset,) = read_tree(tree(files), ReadOptions(**options))
    assert splitting_of(dataset) == expected

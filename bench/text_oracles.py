"""The standard tools behind NIST, GLEU, RIBES, METEOR, ROUGE, CIDEr, WER and CER, on EvalHub's scales.

Each takes hypotheses and a list of references per hypothesis, as raw text. The tests use them too.
"""

import atexit
import shutil
import tempfile
import warnings
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import jiwer
import nltk
from nltk.corpus.reader.wordnet import WordNetCorpusReader
from nltk.translate.gleu_score import corpus_gleu
from nltk.translate.meteor_score import meteor_score
from nltk.translate.nist_score import corpus_nist
from nltk.translate.ribes_score import sentence_ribes
from pycocoevalcap.cider.cider import Cider
from rouge_score.rouge_scorer import RougeScorer
from sacrebleu import BLEU

from scoring.text import wordnet

Texts = Sequence[str]
References = Sequence[Sequence[str]]
Split = Callable[[str], list[str]]

ROUGE_TYPES = {"rouge_1": "rouge1", "rouge_2": "rouge2", "rouge_l": "rougeL", "rouge_lsum": "rougeLsum"}


@cache
def tokens(tokenize: str) -> Split:
    tokenizer = BLEU(tokenize=tokenize).tokenizer
    return lambda text: tokenizer(text.rstrip()).split()


def words(tokenize: str) -> Split:
    return lambda text: [token for token in tokens(tokenize)(text.lower()) if any(map(str.isalnum, token))]


def nist(hypotheses: Texts, references: References, tokenize: str = "13a", order: int = 5) -> float:
    return corpus_nist(*_split(hypotheses, references, tokens(tokenize)), n=order)


def gleu(hypotheses: Texts, references: References, tokenize: str = "13a", order: int = 4) -> float:
    return 100 * corpus_gleu(*_split(hypotheses, references, tokens(tokenize)), max_len=order)


def ribes(hypotheses: Texts, references: References, tokenize: str = "13a", **weights: float) -> list[float]:
    examples = zip(*_split(hypotheses, references, tokens(tokenize)), strict=True)
    return [100 * sentence_ribes(*example, **weights) for example in examples]


def meteor(
    hypotheses: Texts, references: References, tokenize: str = "13a", synonyms: bool = True, **weights: float
) -> list[float]:
    reader = nltk_wordnet() if synonyms else SimpleNamespace(synsets=lambda word: [])
    examples = zip(*_split(hypotheses, references, tokens(tokenize)), strict=True)
    return [100 * meteor_score(*example, wordnet=reader, **weights) for example in examples]


def rouge(
    name: str, hypotheses: Texts, references: References, split: Split | None = None, use_stemmer: bool = False
) -> list[float]:
    kind = ROUGE_TYPES[name]
    scorer = RougeScorer([kind], use_stemmer, tokenizer=SimpleNamespace(tokenize=split) if split else None)
    return [100 * scorer.score_multi(*example)[kind].fmeasure for example in zip(references, hypotheses, strict=True)]


def cider(hypotheses: Texts, references: References, tokenize: str = "13a") -> list[float]:
    offered, used = _split(hypotheses, references, words(tokenize))
    gold = {index: [" ".join(reference) for reference in some] for index, some in enumerate(offered)}
    return Cider().compute_score(gold, {index: [" ".join(line)] for index, line in enumerate(used)})[1].tolist()


def word_errors(hypotheses: Texts, references: Texts) -> jiwer.WordOutput:
    return jiwer.process_words(_single_spaced(references), _single_spaced(hypotheses))


def character_errors(hypotheses: Texts, references: Texts) -> jiwer.CharacterOutput:
    return jiwer.process_characters(_single_spaced(references), _single_spaced(hypotheses))


class _EnglishWordNet(WordNetCorpusReader):
    def map_wn(self, version: str = "wordnet") -> None:
        """The map to other releases serves other languages, and needs files that Debian packages apart."""


@cache
def nltk_wordnet() -> Any:
    """nltk's reader on a copy of the files that EvalHub reads, since nltk opens only what is in its own folders."""
    root = Path(tempfile.mkdtemp(prefix="evalhub-wordnet-"))
    atexit.register(shutil.rmtree, root)
    for name in wordnet.FILES:
        (root / name).write_bytes((wordnet.wordnet_folder() / name).read_bytes())
    # Debian lacks this list of subject areas, whose names METEOR never asks for.
    (root / "lexnames").write_text("".join(f"{number} area{number} 0\n" for number in range(45)))
    nltk.data.path.append(str(root))
    with warnings.catch_warnings(action="ignore"):
        return _EnglishWordNet(str(root), None)


def _split(hypotheses: Texts, references: References, split: Split) -> tuple[list[list[list[str]]], list[list[str]]]:
    return [[split(text) for text in some] for some in references], [split(text) for text in hypotheses]


def _single_spaced(texts: Texts) -> list[str]:
    return [" ".join(text.split()) for text in texts]

"""Tags that follow from the text alone. Long and rare are relative to the set, so they suit any domain."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache

import numpy as np

from scoring.metric import Mask, ratio
from scoring.text.corpus_stats import Corpus
from scoring.text.languages import Languages

LONG, RARE, SWITCHING, LANGUAGE = "long-sentence", "rare-words", "code-switching", "lang:"

_TOP_TENTH = 0.9
_MIN_LONG_TOKENS = 20
_MIN_RARE_WORDS = 3
# In less text than this nearly every word occurs once.
_MIN_WORDS_OF_SET = 500


def machine_tags(
    texts: Sequence[str | None],
    corpus: Corpus,
    languages: Iterable[str] = (),
    progress: Callable[[float], object] = lambda share: None,
) -> dict[str, list[int]]:
    """The positions of each tag that occurs. `corpus` holds the tokens of `texts`; `languages` are the set's."""
    tags = defaultdict(list, {LONG: _positions(_long(corpus)), RARE: _positions(_rare(corpus))})
    identifier = Languages(texts, languages)
    # Results are cached, since questions and prompts repeat and this is the slow step.
    judge = cache(lambda text: (identifier.of(text), identifier.switches(text)))
    for position, text in enumerate(texts):
        code, switches = judge(text)
        if code:
            tags[LANGUAGE + code].append(position)
        if switches:
            tags[SWITCHING].append(position)
        progress(position / len(texts))
    return {name: positions for name, positions in tags.items() if positions}


def _positions(mask: Mask) -> list[int]:
    return np.flatnonzero(mask).tolist()


def _long(corpus: Corpus) -> Mask:
    usual = np.quantile(corpus.lengths, _TOP_TENTH) if corpus.present.any() else 0
    return (corpus.sizes > usual) & (corpus.sizes >= _MIN_LONG_TOKENS)


def _rare(corpus: Corpus) -> Mask:
    """The texts with the highest share of words that the set has only once, in any letter case."""
    forms: dict[str, int] = {}
    form_of = np.array([forms.setdefault(token.casefold(), len(forms)) for token in corpus.vocabulary], np.int32)
    is_word = np.array([any(map(str.isalpha, token)) for token in corpus.vocabulary], bool)[corpus.ids]
    words, owners, size = form_of[corpus.ids[is_word]], corpus.owners()[is_word], len(corpus.sizes)
    if len(words) < _MIN_WORDS_OF_SET:
        return np.zeros(size, dtype=bool)
    rare = np.bincount(owners[np.bincount(words)[words] == 1], minlength=size)
    shares = ratio(rare.astype(np.float64), np.bincount(owners, minlength=size).astype(np.float64))
    return (shares > np.quantile(shares[corpus.present], _TOP_TENTH)) & (rare >= _MIN_RARE_WORDS)

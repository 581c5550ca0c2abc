"""The tokenisers on offer, under sacreBLEU's names, and which one suits a language."""

import re

from scoring.errors import InputError

TOKENIZERS = ("13a", "intl", "zh", "ja-mecab", "ko-mecab", "char", "none")

_ALIASES = {"mteval_13a": "13a", "mteval_v14_international": "intl"}
_BY_LANGUAGE = {
    **dict.fromkeys(("zh", "zt", "zho", "chi", "cmn", "yue", "chinese"), "zh"),
    **dict.fromkeys(("ja", "jpn", "japanese"), "ja-mecab"),
    **dict.fromkeys(("ko", "kor", "korean"), "ko-mecab"),
}


def choose_tokenizer(tokenize: str, lang: str) -> str:
    """The tokeniser named by `tokenize` or, when that is empty, the usual one for the language code `lang`."""
    name = tokenize.strip().lower()
    if not name:
        return _BY_LANGUAGE.get(_language(lang), "13a")
    name = _ALIASES.get(name, name)
    if name not in TOKENIZERS:
        raise InputError(f"There is no tokeniser named {tokenize!r}. Choose from: {', '.join(TOKENIZERS)}.")
    return name


def is_english(lang: str) -> bool:
    return _language(lang) in ("en", "eng", "english")


def _language(lang: str) -> str:
    return re.split(r"[-_]", lang.strip().lower())[0]

"""The tokenisers on offer, under sacreBLEU's names, and which one suits a language."""

import re
from functools import lru_cache

from scoring.errors import InputError

TOKENIZERS = ("13a", "intl", "zh", "ja-mecab", "ko-mecab", "char", "none")
SPLIT_AT_SPACES = ("13a", "intl", "none")

_ALIASES = {"mteval_13a": "13a", "mteval_v14_international": "intl"}
_BY_LANGUAGE = {
    **dict.fromkeys(("zh", "zt", "zho", "chi", "cmn", "yue", "wuu", "lzh", "cn", "chinese", "mandarin"), "zh"),
    **dict.fromkeys(("中文", "简体中文", "繁體中文"), "zh"),
    **dict.fromkeys(("ja", "jp", "jpn", "japanese", "日本語"), "ja-mecab"),
    **dict.fromkeys(("ko", "kor", "korean"), "ko-mecab"),
    **dict.fromkeys(("th", "tha", "thai", "lo", "lao", "km", "khm", "khmer", "my", "mya", "bur", "burmese"), "char"),
    **dict.fromkeys(("bo", "bod", "tib", "tibetan", "dz", "dzo", "dzongkha"), "char"),
}
# The target of a pair such as `en-de`, as sacreBLEU takes it. Codes that mostly name a region, as in `pt-br`, are
# absent. Capitals name a region too, except in the last line.
_TARGET = re.compile(
    "af|am|ar|az|bg|bn|cs|cy|da|de|el|es|et|eu|fa|fi|fr|ga|gl|gu|ha|he|hi|hr|hu|hy|id|is|it|iu|ka|kk|km|kn|lo|lt|lv|"
    "mk|ml|mn|mr|ms|my|nb|ne|nl|no|pa|pl|ps|pt|ro|ru|si|sk|sl|sq|sr|sv|sw|ta|te|th|tr|uk|ur|uz|vi|xh|zu|cn|jp|"
    "ara|ces|deu|eng|fra|hin|ita|jpn|khm|kor|lao|mya|por|rus|spa|tha|tur|ukr|zho|cmn|yue|"
    "(?i:en|ja|ko|zh|english|chinese|mandarin|japanese|korean|thai|lao|khmer|burmese|tibetan|german|french|spanish)"
)


def choose_tokenizer(tokenize: str, lang: str) -> str:
    """The tokeniser named by `tokenize` or, when that is empty, the usual one for the language code `lang`."""
    name = tokenize.strip().lower()
    if not name:
        return _BY_LANGUAGE.get(language_code(lang), "13a")
    name = _ALIASES.get(name, name)
    if name not in TOKENIZERS:
        raise InputError(f"There is no tokeniser named {tokenize!r}. Choose from: {', '.join(TOKENIZERS)}.")
    return name


def is_unspaced(lang: str) -> bool:
    """Whether the language is written without spaces between its words."""
    return choose_tokenizer("", lang) in ("zh", "ja-mecab", "char")


def is_english(lang: str) -> bool:
    return language_code(lang) in ("en", "eng", "english")


@lru_cache(maxsize=64)
def language_code(lang: str) -> str:
    """The language alone, in lower case: `zh` of `zh-Hant`, `en` of `en-DE`, and `de` of `en-de` or `ende`."""
    first, *others = re.split(r"[\W\d_]+", (lang.lower() if lang.isupper() else lang).strip())
    # Malay in Malaysia is no translation into Burmese.
    if (first, others) == ("ms", ["my"]):
        return first
    if not others and len(first) == 4 and _TARGET.fullmatch(first[:2]):
        others = [first[2:]]
    return next((part for part in others if _TARGET.fullmatch(part)), first).lower()

"""The form in which text is searched. SQLite folds ASCII only, so a folded copy is stored beside each text."""

import unicodedata
from collections.abc import Iterable

# Normalising is quick only where it has nothing to change. In most other texts, it would change just these.
_USUAL = [(each, unicodedata.normalize("NFKC", each)) for each in "\xa0…\uff01\uff08\uff09\uff0c\uff1a\uff1b\uff1f"]


def fold(text: str) -> str:
    for character, normal in () if text.isascii() else _USUAL:
        if character in text:
            text = text.replace(character, normal)
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", text).casefold())
    # SQLite stops searching at a NUL. This is the sign that pages draw for one, so text copied from them is found.
    folded = folded.replace("\0", "\N{REPLACEMENT CHARACTER}")
    # Turkish has a dotted and a dotless i in each case; "ISPARTA", "ısparta" and "İsparta" should find each other.
    folded = folded.replace("i\u0307", "i").replace("ı", "i")
    # The space is the only white space that is printable.
    return folded.strip() if folded.isprintable() and "  " not in folded else " ".join(folded.split())


def fold_all(texts: Iterable[str]) -> str:
    """Joined by a line break, which no folded query holds, so that no match spans two texts."""
    return "\n".join(map(fold, texts))

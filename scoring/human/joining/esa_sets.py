"""Finds the set that the ESA ratings of a language pair are about, and checks their lines against its documents."""

import re
from collections.abc import Sequence

from scoring.errors import InputError
from scoring.formats.inputs import ReadOptions
from scoring.formats.names import name_key
from scoring.human.formats.appraise import EsaRow
from scoring.human.joining.sets import KnownSet, listed

_PAIR_IN_NAME = re.compile(r"(?:.*[._ -])?([a-z]{2,3})-([a-z]{2,3})", re.IGNORECASE)


def set_for(rows: Sequence[EsaRow], sets: Sequence[KnownSet], options: ReadOptions, *, named: bool) -> KnownSet | None:
    """`rows` are of one pair. `named` says that the user has chosen the only one of `sets`."""
    documents = {name_key(row.document) for row in rows}
    candidates, unsure = [], []
    for each in sets:
        own = _languages(each, options)
        if not all(not code or is_same_language(code, rated) for code, rated in zip(own, rows[0].pair, strict=True)):
            continue
        if all(own):
            candidates.append(each)
        # Where a set does not name both languages, something else must speak for it.
        elif not documents.isdisjoint(each.documents) or ((named or own[1]) and not any(each.documents)):
            unsure.append(each)
    if not (candidates := candidates or unsure):
        return None
    fitting = [each for each in candidates if not _misplaced(rows, each)]
    fitting = [each for each in fitting if any(each.documents)] or fitting
    if len(fitting) > 1:
        cause = f"its ratings of {'-'.join(rows[0].pair)} fit the sets {listed(each.name for each in fitting)}."
        raise InputError(f"{cause} Say which they are of (--set).", file=rows[0].file)
    if not fitting:
        raise _refusal(rows, max(candidates, key=lambda each: len(documents.intersection(each.documents))))
    return fitting[0]


def is_same_language(one: str, other: str) -> bool:
    """`ces` is `cs_CZ`, and `arz` is a kind of `ar`. Scripts and regions differ only where both codes state them."""
    import langcodes
    from langcodes.data_dicts import MACROLANGUAGES

    try:
        ours, theirs = langcodes.Language.get(one), langcodes.Language.get(other)
    except ValueError:
        return one.lower() == other.lower()
    a, b = ours.language or "", theirs.language or ""
    parts = ((ours.script, theirs.script), (ours.territory, theirs.territory))
    is_related = a == b or MACROLANGUAGES.get(a) == b or MACROLANGUAGES.get(b) == a
    return is_related and all(not (first and second) or first == second for first, second in parts)


def _languages(known: KnownSet, options: ReadOptions) -> tuple[str, str]:
    """Those that the set lacks come from the user, or else from a name such as `wmt24.en-cs`."""
    source_lang, lang = known.source_lang or options.source_lang, known.lang or options.lang
    found = _PAIR_IN_NAME.fullmatch(known.name)
    if found and all(map(_is_common_code, found.groups())):
        return source_lang or found[1], lang or found[2]
    return source_lang, lang


def _is_common_code(code: str) -> bool:
    """Most words of three letters, such as `dev`, are the code of some language."""
    import langcodes

    return langcodes.tag_is_valid(code) and len(langcodes.standardize_tag(code)) == 2


def _misplaced(rows: Sequence[EsaRow], known: KnownSet, shift: int = 0) -> list[EsaRow]:
    documents = known.documents
    return [
        row
        for row in rows
        if not 0 <= row.position + shift < len(documents)
        or documents[row.position + shift] not in ("", name_key(row.document))
    ]


def _refusal(rows: Sequence[EsaRow], known: KnownSet) -> InputError:
    misplaced = _misplaced(rows, known)
    row, size = misplaced[0], len(known.examples)
    if row.position >= size:
        cause = f"rates line {row.position}, but the set {known.name!r} has only the lines 0 to {size - 1}."
    else:
        cause = (
            f"names the document {row.document!r} for line {row.position}, but in the set {known.name!r} "
            f"that line is of {known.examples[row.position].document!r}."
        )
    for shift, advice in ((1, "low, as if they did not count the canary. Add 1 to"), (-1, "high. Take 1 from")):
        if any(known.documents) and not _misplaced(rows, known, shift):
            return row.refusal(f"{cause} The file is off by one line: its numbers are too {advice} the third column.")
    return row.refusal(
        f"{cause} {len(misplaced):,} of the {len(rows):,} ratings of {'-'.join(row.pair)} do not fit it."
    )

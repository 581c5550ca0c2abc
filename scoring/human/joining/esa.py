"""Joins Appraise's ESA ratings with the sets of their language pairs."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import PurePath, PurePosixPath
from typing import TYPE_CHECKING

from scoring.data import SystemOutputs
from scoring.errors import InputError
from scoring.formats import limits
from scoring.formats.files import InputFile, NotText, Tree
from scoring.formats.inputs import ReadOptions
from scoring.formats.names import first_spellings, name_key
from scoring.formats.rows import TABLE_SUFFIXES
from scoring.human.formats.appraise import EsaRow, is_appraise_export, read_appraise
from scoring.human.formats.records import RatedSet
from scoring.human.joining.esa_spans import fits, placed
from scoring.human.ratings import ENDED, Item, Rating

if TYPE_CHECKING:
    from scoring.human.joining.sets import Account, KnownSet, Version

# With more of a system's spans beyond the ends of its outputs, those are not the outputs that were rated.
_MOST_STRAY_SPANS = 0.02


def is_export(file: InputFile, options: ReadOptions) -> bool:
    try:
        return is_appraise_export(file, options.encoding)
    except NotText:
        return False


def find_exports(tree: Tree, options: ReadOptions) -> dict[PurePosixPath, InputFile]:
    found = {}
    for path, file in tree.files.items():
        if file.suffix in TABLE_SUFFIXES and file.size <= limits.MAX_TEXT_FILE_BYTES:
            # A damaged table is for the reader that wants it to refuse.
            with suppress(InputError):
                if is_export(file, options):
                    found[path] = file
            file.forget_head(options.encoding)
    return found


def join_esa(
    files: Sequence[InputFile],
    sets: "Sequence[KnownSet]",
    options: ReadOptions,
    *,
    named: bool = False,
    must_fit: bool = True,
) -> "tuple[list[RatedSet], Account]":
    """Several files count as one. `named` says that the user has chosen the only one of `sets`."""
    from scoring.human.joining.esa_sets import set_for
    from scoring.human.joining.sets import Account, KnownSet, listed

    account = Account(", ".join(PurePath(file.name).name for file in files), "rows")
    pairs: dict[tuple[str, str], list[EsaRow]] = defaultdict(list)
    for row in (row for file in files for row in read_appraise(file, options.encoding)):
        if isinstance(row, str):
            account.leave_out(row)
        else:
            pairs[row.pair].append(row)
    chosen: dict[str, tuple[KnownSet, list[EsaRow]]] = {}
    for pair, rows in sorted(pairs.items()):
        if (known := set_for(rows, sets, options, named=named)) is None:
            account.leave_out(
                "other language pairs" if named else "language pairs without a set", len(rows), "-".join(pair)
            )
        elif known.name in chosen:
            both = f"{'-'.join(chosen[known.name][1][0].pair)} and {'-'.join(pair)}"
            cause = (
                f"its ratings of {both} both fit the set {known.name!r}. Name its languages (--source-lang) (--lang)."
            )
            raise InputError(cause, file=account.file)
        else:
            chosen[known.name] = known, rows
    joined = [rated for known, rows in chosen.values() if (rated := _join(rows, known, account)).ratings]
    if must_fit and not joined:
        names = listed(f"{each.name} ({each.source_lang or '?'} to {each.lang or '?'})" for each in sets)
        cause = f"has no rating that fits. Left out {account.why or 'nothing'}. The sets are: {names or 'none'}."
        raise InputError(cause, file=account.file)
    return joined, account


def _join(rows: Sequence[EsaRow], known: "KnownSet", account: "Account") -> RatedSet:
    raters, spellings = (first_spellings(getattr(row, name) for row in rows) for name in ("rater", "system"))
    by_system = defaultdict(list)
    for row in rows:
        by_system[spellings[row.system]].append(row)
    systems, ratings = [], []
    for name, own in by_system.items():
        if (version := _rated_version(own, known.versions(name), known, account)) is None:
            account.leave_out(f"systems that {known.name} lacks", len(own), name)
            continue
        systems.append(system := version.system)
        for row in _latest(own, account):
            if (output := system.outputs[row.position]) is None:
                account.leave_out(f"outputs that {known.name} lacks", name=name)
                continue
            spans = tuple(placed(mark, output.text) for mark in row.marks)
            score = int(row.score) if row.score.is_integer() else row.score
            ratings.append(
                Rating(Item(system.name, row.position), raters[row.rater], spans, score, details={ENDED: row.ended})
            )
    account.kept += len(ratings)
    if ratings and not any(known.documents):
        account.warnings.append(
            f"{known.name} has no documents, so nothing shows that {account.file} counts its lines in the same way."
        )
    return known.rated(systems, sorted(ratings, key=lambda rating: (rating.item, rating.rater)))


def _latest(rows: Sequence[EsaRow], account: "Account") -> Iterable[EsaRow]:
    """Each rater's last word on each line. Of two rows that end at one time, the later in the file counts."""
    latest = {(name_key(row.rater), row.position): row for row in sorted(rows, key=lambda row: row.ended)}
    if replaced := len(rows) - len(latest):
        account.leave_out("ratings that their rater replaced", replaced)
    return latest.values()


def _rated_version(
    rows: Sequence[EsaRow], versions: "Iterable[Version]", known: "KnownSet", account: "Account"
) -> "Version | None":
    """The file has no texts, so a version can be told only by having the rated lines and room for their spans."""
    from scoring.human.joining.sets import Version

    best: tuple[tuple[int, int], Version, list[EsaRow]] | None = None
    for version in versions:
        stray = _with_stray_spans(rows, version.system)
        faults = len(stray), sum(version.system.outputs[row.position] is None for row in rows)
        if best is None or sum(faults) < sum(best[0]):
            best = faults, version, stray
        if not any(faults):
            break
    if best is None:
        return None
    _, version, stray = best
    name = f"{version.system.name} in {known.name}"
    if len(stray) > _MOST_STRAY_SPANS * sum(bool(row.marks) for row in rows):
        raise stray[0].refusal(
            f"marks text beyond the end of line {stray[0].position} of {name}, as {len(stray):,} of its {len(rows):,} "
            "ratings do. The stored outputs are not those that were rated, so import those first."
        )
    if stray:
        account.warnings.append(
            f"{stray[0].file}, line {stray[0].line}: a span lies beyond the end of the output of {name}, as in "
            f"{len(stray):,} of its ratings. Their scores count, and those spans mark no text."
        )
    if version.number:
        account.notes.append(f"The ratings of {name} are of its version {version.number}")
    return version


def _with_stray_spans(rows: Sequence[EsaRow], system: SystemOutputs) -> list[EsaRow]:
    return [
        row
        for row in rows
        if (output := system.outputs[row.position]) and not all(fits(mark, output.text) for mark in row.marks)
    ]

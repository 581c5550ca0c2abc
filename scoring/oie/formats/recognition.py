"""Tells a file's format from its content, or else from its name. If a doubt remains, the user is asked."""

import re
from collections.abc import Callable, Sequence
from itertools import islice
from pathlib import PurePosixPath

from scoring.errors import InputError
from scoring.oie.formats import systems
from scoring.oie.formats.gold import is_header
from scoring.oie.formats.records import Lines, is_count, is_number

_SAMPLE = 200
# OIE2016 is told from CaRB by the share of rows that repeat column 2 in column 3. That needs this many rows.
_ENOUGH_ROWS = 20
_ROLE = re.compile(r"[\w:-]+")
_NOT_SENTENCES = (".csv", ".tsv", ".oie", ".json", ".jsonl", ".xml")
# This leaves out the marks in prose, which a space follows, and in numbers, which a digit follows.
_SEPARATOR = re.compile(r"[,;|](?=[A-Za-z])")


def _has_other_separators(cells: list[str]) -> bool:
    return len(_SEPARATOR.findall(cells[0])) > 1


def _begins_with_sentence(cells: list[str]) -> bool:
    """A sentence is longer than its parts. A confidence after it would make this a system's file."""
    return len(cells[0]) >= max(map(len, cells)) and not is_number(cells[0]) and not is_number(cells[1])


def _is_clausie(cells: list[str]) -> bool:
    return len(cells) > 3 and all(map(systems.is_quoted, cells[1:-1])) and is_number(cells[-1])


def _is_openie(cells: list[str]) -> bool:
    return len(cells) > 3 and cells[3].startswith("Relation(")


def _is_reverb(cells: list[str]) -> bool:
    return len(cells) > 12 and all(map(is_number, cells[5:11]))


def _is_props(cells: list[str]) -> bool:
    has_pairs = len(cells) > 4 and len(cells) % 2 == 1 and all(map(_ROLE.fullmatch, cells[3::2]))
    return is_number(cells[0]) and (has_pairs or (len(cells) == 3 and not is_count(cells[0])))


def _is_benchie(cells: list[str]) -> bool:
    return len(cells) > 2 and is_count(cells[0].strip()) and not (_is_clausie(cells) or _is_openie(cells))


def _is_tabbed(cells: list[str]) -> bool:
    return len(cells) > 2 and is_number(cells[1]) and not is_number(cells[0])


def _is_stanford_default(cells: list[str]) -> bool:
    return len(cells) == 4 and is_number(cells[0]) and not is_count(cells[0].strip())


# The first of these that fits decides. The loose shapes below are tried only if none does.
_MARKED: dict[tuple[str, ...], Callable[[list[str]], bool]] = {
    ("openie4", "openie5"): _is_openie,
    ("reverb",): _is_reverb,
    ("clausie",): _is_clausie,
}
_LOOSE = {"tabbed": _is_tabbed, "benchie": _is_benchie, "props": _is_props}


def is_jsonl(text: str) -> bool:
    return bool(re.match(r'\s*\{\s*"', text))


def gold_candidates(file: Lines) -> list[str]:
    rows = [row.cells for row in islice(file.rows(), _SAMPLE * 10) if not is_header(row)]
    if any(cells[0].startswith("sent_id:") for cells in rows):
        return ["benchie"]
    tabbed = [cells for cells in rows if len(cells) > 1]
    if not tabbed:
        is_table = file.name.lower().endswith(_NOT_SENTENCES) or _mostly(rows, _has_other_separators)
        return [] if is_table else ["sentences"]
    if not _mostly(tabbed, _begins_with_sentence):
        return []
    # OIE2016's second column is one word, and nearly always a word of the third. CaRB's is the whole predicate.
    heads = sum(len(cells[1].split()) == 1 for cells in tabbed) / len(tabbed)
    repeats = sum(len(cells) > 2 and cells[1].strip() in cells[2].split() for cells in tabbed) / len(tabbed)
    if repeats <= 0.1 and (heads < 0.9 or len(tabbed) >= _ENOUGH_ROWS):
        return ["carb"]
    if repeats >= 0.8 and len(tabbed) >= _ENOUGH_ROWS:
        return ["oie2016"]
    return ["carb", "oie2016"]


def system_candidates(file: Lines) -> list[str]:
    if any(line.strip() == "ppatt:" for line in file.lines[:10_000]):
        return ["predpatt"]
    rows = list(islice((row.cells for row in file.rows() if len(row.cells) > 1), _SAMPLE))
    for formats, fits in _MARKED.items():
        if _mostly(rows, fits):
            return list(formats)
    if _mostly(rows, _is_stanford_default):
        raise InputError(systems.STANFORD_DEFAULT, file=file.name)
    return [name for name, fits in _LOOSE.items() if _mostly(rows, fits)]


def named_formats(file_name: str, formats: Sequence[str]) -> list[str]:
    """Those of `formats` that the file's name spells, as `openie4.txt` and `mine.tabbed.txt` do."""
    name = PurePosixPath(file_name.replace("\\", "/")).name.lower()
    name = re.sub(r"o(?:pen[ _-]?)?ie[ _-]?(?=[45])", "openie", name)
    return [each for each in formats if each in re.findall("[a-z0-9]+", name)]


def choose(file_name: str, candidates: Sequence[str], known: Sequence[str], option: str) -> str:
    if not candidates:
        cause = (
            "is in no format that EvalHub recognises. Columns must be tab-separated and in their format's order. "
            f"You can name the format with {option}: {', '.join(known)}."
        )
        raise InputError(cause, file=file_name)
    chosen = candidates if len(candidates) == 1 else named_formats(file_name, candidates)
    if len(chosen) != 1:
        example = f"{PurePosixPath(file_name).stem}.{candidates[0]}.txt"
        raise InputError(
            f"could be {' or '.join(candidates)}, which are scored differently. "
            f"Say which with {option}, or in the file's name ({example}).",
            file=file_name,
        )
    return chosen[0]


def contradiction(file_name: str, stated: str, candidates: Sequence[str], option: str) -> list[str]:
    """A warning, if a file points to another format than the stated one, as when one option serves several."""
    likely = named_formats(file_name, candidates) or candidates
    if not likely or stated in likely:
        return []
    return [f"{file_name}: looks like {' or '.join(likely)}, but was read as {stated}, as {option} says."]


def _mostly(rows: Sequence[list[str]], fits: Callable[[list[str]], bool]) -> bool:
    """A few faulty lines should get a message of their own from the reader, not hide the format."""
    return 2 * sum(map(fits, rows)) >= len(rows) > 0

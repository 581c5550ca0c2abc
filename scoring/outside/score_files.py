"""Reads the `.score` files of WMT and mt-metrics-eval, whose lines are `SYSTEM SCORE`."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath
from statistics import fmean

from scoring.data import Example, OutsideScore
from scoring.errors import InputError
from scoring.formats.files import InputFile
from scoring.formats.names import spelt_as
from scoring.outside.numbers import is_score, parse_score

SUFFIX = ".score"
LABEL = "scores by system"
# The best first. A score of the whole set is its makers' own, while those of documents and domains must be averaged.
LEVELS = ("seg", "sys", "doc", "domain")
_NAME = re.compile(
    r"(?:(?P<pair>[a-z]{2,3}(?:_[A-Za-z]+)*-[a-z]{2,3}(?:_[A-Za-z]+)*)\.(?=.+\.))?"
    rf"(?P<name>.+?)(?:\.(?P<level>(?i:{'|'.join(LEVELS)})))?"
)


@dataclass(frozen=True, slots=True)
class ScoreFileName:
    """`COMET-refA.seg.score` holds the score `COMET-refA`, and `en-cs.esa.seg.score` the score `esa`."""

    name: str
    # Empty if the file's name does not say.
    level: str
    # Only the files of people's scores start with a language pair.
    pair: str

    @classmethod
    def of(cls, file: InputFile) -> "ScoreFileName":
        match = _NAME.fullmatch(file.stem)
        if not match:
            return cls(file.stem, "", "")
        return cls(match["name"], (match["level"] or "").lower(), match["pair"] or "")


def needed(files: Iterable[InputFile]) -> list[InputFile]:
    """Of the files that hold one score at several levels, that of the best. Files that name no level all stay."""
    files = list(files)
    best: dict[tuple[str, str], str] = {}
    names = [ScoreFileName.of(file) for file in files]
    for named in sorted((each for each in names if each.level), key=lambda each: LEVELS.index(each.level)):
        best.setdefault((named.pair, named.name), named.level)
    return [file for file, own in zip(files, names, strict=True) if own.level in ("", best.get((own.pair, own.name)))]


def read_score_file(
    file: InputFile,
    examples: Sequence[Example],
    system_named: Callable[[str, int], str],
    encoding: str,
) -> dict[str, OutsideScore]:
    """The score of each system that has one. `system_named` says which system a name on a line means.

    The scores of documents or domains say nothing of single examples. Their mean is kept, as a score of the whole set.
    """
    named = ScoreFileName.of(file)
    blocks: dict[str, list[tuple[int, float | None]]] = defaultdict(list)
    spellings: dict[str, str] = {}
    domains: set[tuple[str, str]] = set()
    for line, domain, system, value in _rows(file, named.level, encoding):
        if system not in spellings:
            spellings[system] = system_named(system, line)
        if domain and (domain, spellings[system]) in domains:
            raise InputError(f"has a second score for {system} in the domain {domain}.", file=file.name, line=line)
        domains.add((domain, spellings[system]))
        blocks[spellings[system]].append((line, value))
    if not blocks:
        raise InputError("holds no scores.", file=file.name)
    is_one_each = all(len(block) == 1 for block in blocks.values()) and len(examples) > 1
    level = named.level or ("sys" if is_one_each else "seg")
    origin = PurePosixPath(file.name).name + {"doc": ", mean of documents", "domain": ", mean of domains"}.get(
        level, ""
    )
    scores = {}
    for system, block in blocks.items():
        _check_count(file, level, system, [line for line, _ in block], examples)
        values = [value for _, value in block]
        if given := [value for value in values if value is not None]:
            own, whole = (values, None) if level == "seg" else ([], fmean(given))
            scores[system] = OutsideScore(named.name, own, whole, by_people=bool(named.pair), origin=origin)
    return scores


def starts_with_system(file: InputFile, systems: Collection[str], encoding: str) -> bool:
    """For a file in this format under another name."""
    *names, value = file.head(encoding).lstrip().partition("\n")[0].rsplit(maxsplit=1) or [""]
    return bool(names) and spelt_as(names[0], systems) in systems and is_score(value)


def _rows(file: InputFile, level: str, encoding: str) -> Iterator[tuple[int, str, str, float | None]]:
    """The line, domain, system and value of each row. A system's name may hold spaces."""
    shape = "DOMAIN SYSTEM SCORE" if level == "domain" else "SYSTEM SCORE"
    is_first = True
    for number, line in enumerate(file.lines(encoding), 1):
        if not line:
            continue
        *names, value = line.rsplit(maxsplit=1)
        if level == "domain" and names:
            names = names[0].split(maxsplit=1)
        if len(names) != shape.count(" "):
            raise InputError(f"must be {shape}, not {line[:60]!r}.", file=file.name, line=number)
        is_header, is_first = is_first and value.lower() == "score", False
        if not is_header:
            domain = names[0] if level == "domain" else ""
            yield number, domain, names[-1], parse_score(value, f"the score of {names[-1]}", file.name, number)


def _check_count(file: InputFile, level: str, system: str, lines: Sequence[int], examples: Sequence[Example]) -> None:
    documents = len({example.document for example in examples} - {""}) if level == "doc" else 0
    expected, reason = {
        "seg": (len(examples), f"the set has {len(examples):,} examples"),
        "doc": (documents, f"the set has {documents:,} documents"),
        "sys": (1, "a sys file has one for each system"),
    }.get(level, (0, ""))
    if expected and len(lines) != expected:
        cause = f"has {len(lines):,} scores for {system}, but {reason}."
        raise InputError(cause, file=file.name, line=lines[min(expected, len(lines) - 1)])

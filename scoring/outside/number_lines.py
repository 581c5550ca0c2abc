"""Reads a file with one system's scores, a number on each line."""

from contextlib import suppress
from pathlib import PurePosixPath

from scoring.data import OutsideScore
from scoring.errors import InputError
from scoring.formats.aligned import read_lines_for
from scoring.formats.files import InputFile
from scoring.outside.known_outputs import KnownOutputs, UnplacedScores
from scoring.outside.numbers import is_number, is_score, parse_scores

LABEL = "a score on each line"
_LINES_SAMPLED = 100


def has_number_lines(file: InputFile, encoding: str) -> bool:
    """Whether most of its first lines are numbers. A fault among them is for the reader to name."""
    with suppress(InputError):
        lines = [line for line in file.head(encoding).split("\n", _LINES_SAMPLED)[:_LINES_SAMPLED] if line.strip()]
        return any(map(is_number, lines)) and 2 * sum(map(is_score, lines)) > len(lines) and is_score(lines[0])
    return False


def read_number_lines(file: InputFile, known: KnownOutputs, encoding: str) -> tuple[str, OutsideScore]:
    """An empty line is no score."""
    if len(known.examples) > 1 and len(file.lines(encoding)) == 1:
        raise UnplacedScores(f"has one number, but the set has {len(known.examples):,} examples.", file=file.name)
    system, name = known.named_by(file)
    lines = read_lines_for(file, len(known.examples), encoding, [])
    values = parse_scores(lines, range(1, len(lines) + 1), "the score", file.name)
    return system, OutsideScore(name, values, origin=PurePosixPath(file.name).name)

"""What the reader of each format of replies yields."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from scoring.errors import InputError
from scoring.formats.files import InputFile
from scoring.text.logs.records import Sample
from scoring.text.unordered import UnorderedDataset


@dataclass(frozen=True, slots=True)
class Failure:
    # A word or two by which failures are counted, such as `refusal`.
    kind: str
    message: str = ""


@dataclass(frozen=True, slots=True)
class Reply:
    id: str
    text: str | Failure
    file: InputFile
    line: int | None = None
    # Whether it ends at the limit of tokens.
    is_cut: bool = False

    @property
    def has_failed(self) -> bool:
        return isinstance(self.text, Failure)


@dataclass(frozen=True, slots=True)
class Run:
    """The replies of one model in one file. `model` is empty where the file does not tell it."""

    model: str
    replies: Sequence[Reply]


@dataclass(frozen=True, slots=True)
class ReplyFile:
    """A file may hold what was asked, what was replied, or both."""

    file: InputFile
    # By their ids, in the file's order, and without outputs.
    asked: dict[str, Sample]
    runs: Sequence[Run] = ()

    @property
    def ids(self) -> set[str]:
        return {*self.asked, *(reply.id for run in self.runs for reply in run.replies)}


@dataclass(slots=True)
class ReplyDataset(UnorderedDataset):
    """A set that was made of replies. Its order is by chance, and it lacks the examples that nobody answered."""


def all_asked(files: Iterable[ReplyFile]) -> dict[str, Sample]:
    """The file with the most gives the order."""
    asked: dict[str, Sample] = {}
    origins: dict[str, str] = {}
    for each in sorted(files, key=lambda each: -len(each.asked)):
        for id_, sample in each.asked.items():
            origin = origins.setdefault(id_, each.file.name)
            if not is_same_input(asked.setdefault(id_, sample), sample):
                cause = f"has another input for the id {id_} than {origin}. Give these files apart."
                raise InputError(cause, file=each.file.name, line=sample.line)
    return asked


def is_same_input(one: Sample, other: Sample) -> bool:
    return (one.identity or one.example.sources) == (other.identity or other.example.sources)

"""What a reader is handed: the files of a set, and what the user says about them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from scoring.data import Dataset
from scoring.formats.files import InputFile


@dataclass(frozen=True, slots=True)
class ReadOptions:
    """What a user says about their files. Empty fields are left to the files themselves."""

    encoding: str = ""
    gold_format: str = ""
    pred_format: str = ""
    lang: str = ""
    tokenize: str = ""
    metrics: tuple[str, ...] = ()
    # Roles for the columns of a table, as in "ref=German,pred=Ours".
    columns: str = ""
    remove_bpe: bool = False
    # With `lang`, it picks the direction in a translation memory.
    source_lang: str = ""
    # The reader fills it in as soon as it is known.
    kind: str = ""
    # How many references each line of the gold holds, between tabs.
    num_refs: int = 0
    # For a file of ratings: the system that is to be the set's reference.
    reference: str = ""
    # The references to keep, if not all.
    only_references: tuple[str, ...] = ()
    # The scores from elsewhere of which less is better.
    lower_is_better: tuple[str, ...] = ()
    # The normaliser of WER and CER.
    normalize: str = ""
    # The judge's rubric: a built-in one's name, or a rubric's text. It is never a path.
    rubric: str = ""
    # COMET's option `model`. The user vouches for it.
    comet_model: str = ""


@dataclass(frozen=True, slots=True)
class SetFiles:
    """The files of one set, each under the name of its stream or system."""

    name: str
    gold: Mapping[str, InputFile]
    predictions: Mapping[str, InputFile]
    sources: Mapping[str, InputFile]
    tags: Mapping[str, InputFile]
    # The media and zips in the set's folder, which its sources may name.
    beside: Mapping[PurePosixPath, InputFile] = field(default_factory=dict)
    # Graded relevance beside the gold, which only a ranking set has.
    dense: Sequence[InputFile] = ()
    # Whether other files than the gold hold outputs. `predictions` may be only those in the gold's own format.
    has_outputs: bool = False
    # Whether `gold` is a table that was given for its sources or outputs, and so need have no references.
    may_lack_references: bool = False


@dataclass(frozen=True, slots=True)
class FileRole:
    """What a file is to its set: gold, the outputs of `system`, or another input."""

    gold: bool = False
    system: str = ""
    # How many folders lie between the file and its set's.
    depth: int = 0
    # Whether it holds sources, which make a set where there is no gold.
    sources: bool = False


@dataclass(slots=True)
class Additions(Dataset):
    """Outputs or documents that came without sources and references, so they can only join a stored set."""

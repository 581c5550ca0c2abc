"""The arguments that `score` and `import` share, and the sets that they name."""

import zipfile
from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from scoring.formats.files import InputFile
    from scoring.formats.inputs import ReadOptions
    from scoring.formats.reading import Handed, Reading


def _files(flag: str, help_text: str) -> Callable[[Any], Any]:
    return click.option(flag, multiple=True, type=Path, metavar="FILE", help=f"{help_text} May repeat.")


_ARGUMENTS = (
    click.argument("path", required=False, type=Path),
    click.option("--kind", default="", metavar="KIND", help="The kind of task, where the files leave a doubt."),
    _files("--gold", "References or gold, or a folder of brat documents."),
    _files("--pred", "A system's outputs, named after the file."),
    _files("--source", "Inputs: text, a zip, or a folder of the media that another file names."),
    _files("--tags", "A tag per line."),
    click.option("--documents", type=Path, metavar="FILE", help="A document's name per line, or WMT's .docs file."),
    _files("--dense", "Dense relevance annotations for VisDial dialogs."),
    _files("--scores", "Scores from elsewhere: a table, a .score file, comet-score's JSON, or a number per line."),
    click.option("--score-name", default="", metavar="NAME", help="For --scores with one score: what to call it."),
    click.option("--score-system", default="", metavar="SYSTEM", help="For --scores of one system: whose they are."),
    click.option(
        "--lower-is-better",
        multiple=True,
        metavar="NAME",
        help="An outside score for which lower is better. May repeat.",
    ),
    click.option("--metrics", default="", metavar="A,B", help="By default those of the set's configuration file."),
    click.option("--rubric", metavar="NAME|FILE", help="For judge: translation, answer, summary, general or a file."),
    click.option("--comet-model", default="", metavar="NAME|FILE", help="For comet: a hub's model or a checkpoint."),
    click.option("--only-references", default="", metavar="A,B", help="Leave out the set's other references."),
    click.option("--lang", default="", metavar="CODE", help="The language of the outputs, which picks the tokeniser."),
    click.option("--source-lang", default="", metavar="CODE", help="With --lang, it picks the direction in a TMX."),
    click.option("--tokenize", default="", metavar="NAME", help="13a, intl, zh, ja-mecab, ko-mecab, char or none."),
    click.option(
        "--normalize", default="", metavar="NAME", help="For WER and CER: none, basic, english, multilingual."
    ),
    click.option("--encoding", default="", metavar="NAME", help="The encoding of text files. By default UTF-8."),
    click.option("--gold-format", default="", metavar="NAME", help="The gold's format, if it is not recognised."),
    click.option("--pred-format", default="", metavar="NAME", help="The outputs' format, if it is not recognised."),
    click.option("--columns", default="", metavar="ROLE=NAME,…", help="For a table, as in ref=German,pred=Ours."),
    click.option(
        "--num-refs",
        default=0,
        type=click.IntRange(0),
        metavar="N",
        help="How many references a line holds, between tabs.",
    ),
    click.option("--reference", default="", metavar="SYSTEM", help="For ratings: the system to use as the reference."),
    click.option("--remove-bpe", is_flag=True, help="Join the subwords of references in text files too."),
)


def input_arguments(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the fields of `Inputs` to a command."""
    for argument in reversed(_ARGUMENTS):
        command = argument(command)
    return command


@dataclass(frozen=True)
class Inputs:
    path: Path | None
    kind: str
    gold: tuple[Path, ...]
    pred: tuple[Path, ...]
    source: tuple[Path, ...]
    tags: tuple[Path, ...]
    dense: tuple[Path, ...]
    documents: Path | None
    scores: tuple[Path, ...]
    score_name: str
    score_system: str
    lower_is_better: tuple[str, ...]
    metrics: str
    only_references: str
    lang: str
    source_lang: str
    tokenize: str
    normalize: str
    encoding: str
    gold_format: str
    pred_format: str
    columns: str
    remove_bpe: bool
    num_refs: int
    reference: str
    rubric: str | None
    comet_model: str

    def __post_init__(self) -> None:
        if (self.score_name or self.score_system) and not self.scores:
            raise click.UsageError("--score-name and --score-system apply only to the files of --scores.")
        if (self.documents or self.scores) and not self.path:
            return
        if bool(self.path) == bool(self.gold or self.pred or self.source or self.tags or self.dense):
            raise click.UsageError("Give either a folder, zip or file, or single files with --gold and --pred.")

    @property
    def options(self) -> "ReadOptions":
        from scoring.formats.inputs import ReadOptions

        lists = {"metrics": _listed(self.metrics), "only_references": _listed(self.only_references)}
        given: dict[str, Any] = {
            each.name: getattr(self, each.name) for each in fields(ReadOptions) if hasattr(self, each.name)
        }
        given.update(lists, rubric="")
        if self.rubric is not None:
            from scoring.judge.rubric_files import named_rubric

            given["rubric"] = named_rubric(self.rubric, self.encoding)
        return ReadOptions(**given)

    def handed(self, set_name: str = "") -> "Handed":
        from scoring.formats.files import InputFile

        scores = [InputFile.from_path(path) for path in self.scores]
        return replace(self._texts(set_name), scores=scores, score_name=self.score_name, score_system=self.score_system)

    def _texts(self, set_name: str) -> "Handed":
        from scoring.formats.files import InputFile, Tree
        from scoring.formats.reading import Handed

        documents = InputFile.from_path(self.documents) if self.documents else None
        if self.path:
            whole = InputFile.from_path(self.path) if self.path.is_file() else Tree.from_path(self.path)
            return Handed(whole, set_name=set_name, documents=documents)
        roles = (self.gold, self.pred, self.source, self.tags, self.dense)
        gold, predictions, sources, tags, dense = ([_input(path) for path in paths] for paths in roles)
        return Handed(None, gold, predictions, sources, tags, dense, set_name, documents=documents)


def say_what_was_read(reading: "Reading") -> None:
    from evalhub.presentation.summary import describe, output_lines, stored_score_lines

    for lines in [*(describe(dataset).lines() for dataset in reading.sets), *map(output_lines, reading.systems)]:
        click.echo("\n".join(lines), err=True)
    for line in stored_score_lines(reading.scores, reading.formats):
        click.echo(line, err=True)


def _listed(names: str) -> tuple[str, ...]:
    return tuple(name.strip() for name in names.split(",") if name.strip())


def _input(path: Path) -> "InputFile":
    """A folder of brat documents is handed on as a zip of its files, and one of media or of logs as it is."""
    from scoring.errors import InputError
    from scoring.formats.files import InputFile, Tree
    from scoring.media import content_type
    from scoring.text.logs.reading import log_paths

    if path.is_fifo():
        with path.open("rb") as pipe:
            return InputFile.from_pipe(str(path), pipe)
    if not path.is_dir():
        return InputFile.from_path(path)
    tree, content = Tree.from_path(path), BytesIO()
    if log_paths(tree):
        return InputFile.from_path(path)
    if any(content_type(member.name) for member in tree.files) and all(
        member.suffix != ".ann" for member in tree.files
    ):
        return InputFile.from_path(path)
    with zipfile.ZipFile(content, "w") as archive:
        for member, file in tree.files.items():
            if file.suffix in (".txt", ".ann"):
                archive.writestr(zipfile.ZipInfo(str(member)), file.content())
        if not any(name.lower().endswith(".ann") for name in archive.namelist()):
            raise InputError("is a folder without media or brat documents (.ann). Name a file in it.", file=str(path))
    return InputFile.from_bytes(f"{path.resolve()}.zip", content.getvalue())

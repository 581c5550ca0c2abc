"""`evalhub split` and `evalhub adapt`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from evalhub.cli.baseline import parse_options, show_progress
from evalhub.presentation.terminal import warn

if TYPE_CHECKING:
    from scoring.adaptation.evaluation import Evaluation


@click.command()
@click.argument("memory", type=Path)
@click.argument("target", type=Path, required=False)
@click.option("--output", "-o", type=Path, metavar="FOLDER", help="By default NAME-split, in the current folder.")
@click.option("--proportion", "-p", default=0.7, show_default=True, help="The share that goes to train.")
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True, help="The seed of the shuffle.")
@click.option("--source-lang", "--src_lang", default="", metavar="CODE", help="The source language, if in doubt.")
@click.option("--lang", "--tgt_lang", default="", metavar="CODE", help="The target language, if in doubt.")
@click.option("--encoding", default="", metavar="NAME", help="The encoding of parallel files. By default UTF-8.")
def split(
    memory: Path,
    target: Path | None,
    output: Path | None,
    proportion: float,
    seed: int,
    source_lang: str,
    lang: str,
    encoding: str,
) -> None:
    """Divide a translation memory into train and test.

    MEMORY is a TMX file, or the source side of two parallel files, such as segments.en, whose other side is TARGET.
    """
    from scoring.adaptation import splitting
    from scoring.adaptation.folders import Folder, language_of
    from scoring.formats.files import InputFile
    from scoring.text.formats import tmx

    file, warnings = InputFile.from_path(memory), list[str]()
    if target:
        source_lang, lang = source_lang or language_of(memory), lang or language_of(target)
        pairs = splitting.read_parallel(file, InputFile.from_path(target), source_lang, lang, encoding, warnings)
        if not (source_lang and lang):
            raise click.UsageError("The files' names do not end in their languages. Give --source-lang and --lang.")
    elif file.suffix == ".xml" or tmx.is_memory(file):
        pairs = tmx.read_pairs(file, source_lang, lang, warnings)
    else:
        raise click.UsageError("Give a .tmx file, or two parallel files: the sources, then their translations.")
    folder = Folder(output or Path(f"{memory.stem}-split"), pairs.source_lang, pairs.lang)
    parts = splitting.split(pairs, proportion, seed)
    folder.write(parts)
    warn(warnings + parts.warnings)
    sizes = f"{len(parts.train.pairs):,} train, {len(parts.test.pairs):,} test"
    click.echo(f"{folder.root}: {len(pairs.pairs):,} pairs, {pairs.source_lang} to {pairs.lang}; {sizes}.")


@click.command()
@click.argument("root", metavar="FOLDER", type=Path)
@click.option("--system", default="", metavar="NAME", help="A registered translator, such as fuzzy-memory.")
@click.option("--with", "given", multiple=True, metavar="OPTION=VALUE", help="For the system. May repeat.")
@click.option("--adapted", type=Path, metavar="FILE", help="Translations made elsewhere, after adapting.")
@click.option("--unadapted", type=Path, metavar="FILE", help="Translations made elsewhere, before adapting.")
@click.option("--pred", type=Path, multiple=True, metavar="FILE", help="Any others, named by their stem. May repeat.")
@click.option("--owner", default="", metavar="NAME", help="Names the JSON file. By default the system, or `external`.")
@click.option(
    "--source-lang", "--src_lang", default="", metavar="CODE", help="The source language, if split elsewhere."
)
@click.option("--lang", "--tgt_lang", default="", metavar="CODE", help="The target language, if split elsewhere.")
@click.option("--tokenize", default="", metavar="NAME", help="By default the one that suits the target language.")
@click.option("--encoding", default="", metavar="NAME", help="The encoding of your translations. By default UTF-8.")
@click.option("--pred-format", default="", metavar="NAME", help="Their format, if it is not recognised.")
@click.option("--json", "as_json", is_flag=True, help="Print the evaluation JSON in place of the table.")
def adapt(
    root: Path,
    system: str,
    given: tuple[str, ...],
    adapted: Path | None,
    unadapted: Path | None,
    pred: tuple[Path, ...],
    owner: str,
    source_lang: str,
    lang: str,
    tokenize: str,
    encoding: str,
    pred_format: str,
    as_json: bool,
) -> None:
    """Adapt a system on a split's train part, translate its test part, and score adapted beside unadapted.

    FOLDER was made by `evalhub split`, and gets the translations and evaluation.OWNER.json. A file given as --adapted
    or --unadapted takes the place of that run of the system.
    """
    from scoring.adaptation.evaluation import Evaluation, translators
    from scoring.adaptation.folders import Folder, save
    from scoring.formats.files import InputFile
    from scoring.formats.names import by_name

    if not (system or adapted or unadapted or pred):
        raise click.UsageError(f"Give --system ({', '.join(translators())}), or files with --adapted and --unadapted.")
    if given and not system:
        raise click.UsageError("--with needs --system.")
    name = system or owner or "external"
    folder = Folder.open(root, source_lang, lang)
    report = folder.evaluation(owner or name)
    evaluation, waiting = Evaluation(folder, tokenize), []
    for variant, path in (("unadapted", unadapted), ("adapted", adapted)):
        if path:
            evaluation.add_file(f"{name}_{variant}", path, encoding, pred_format)
        elif system:
            waiting.append(evaluation.prepare(system, parse_options(given), adapted=variant == "adapted"))
    for stem, file in by_name([InputFile.from_path(path) for path in pred]).items():
        evaluation.add_file(stem, Path(file.name), encoding, pred_format)
    # Unadapted first, in case adapting changes a model that lives elsewhere.
    for translator in waiting:
        with show_progress(translator.system) as progress:
            evaluation.run(translator, progress)
    save(report, [evaluation.to_json()])
    warn(evaluation.warnings)
    click.echo(evaluation.to_json() if as_json else _table(evaluation, name), nl=False)
    click.echo(f"Wrote {report}.", err=True)


def _table(evaluation: "Evaluation", name: str) -> str:
    from tabulate import tabulate

    from scoring.stats.intervals import MIN_GROUPS

    rows = [(system, f"{bleu:.2f}", precisions) for system, (bleu, precisions) in evaluation.scores().items()]
    table = tabulate(rows, ["System", "BLEU", "Precisions"], disable_numparse=True, colalign=("left", "right", "left"))
    lines = [table, ""]
    if gain := evaluation.gain(name):
        test = f" (no test, since it needs at least {MIN_GROUPS} sentences)"
        if gain.p_value:
            test = f" (95% interval {gain.low:+.2f} to {gain.high:+.2f}, p = {gain.p_value:.3f})"
        lines.append(f"Adapted minus unadapted: {gain.delta:+.2f}{test}")
    lines.append(f"Test sentences: {len(evaluation.examples):,}. Signature: {evaluation.signature}")
    return "\n".join(lines) + "\n"

"""`tcb.baseline`."""

import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

import click

from evalhub.kinds.correction.tcb import refusing_bad_input
from scoring.baselines import Baseline, baselines, with_options
from scoring.correction.formats.benchmark_files import as_lf
from scoring.correction.lines import TASKS, make_example
from scoring.correction.text import clean, normalise
from scoring.errors import InputError
from scoring.formats.files import InputFile

_OPTIONS = {
    "dictionary": ("FILE", "for the dictionary baselines: lines of word, tab and count"),
    "model": ("PATH", "a JamSpell model, or the folder of a NeuSpell checkpoint"),
    "train": ("FILE", "for sec_jamspell: clean text to train a model on"),
    "corrector": ("NAME", "for sedw_from_sec and seds_from_sec: a sec baseline (default: sec_ctd)"),
    "predictions": ("FILE", "in place of --corrector: the corrected lines"),
}


def _parser(names: list[str]) -> ArgumentParser:
    parser = ArgumentParser("tcb.baseline", description="Run a text correction baseline: a line out for each line in.")
    add, given = parser.add_argument, parser.add_mutually_exclusive_group().add_argument
    add("baseline", choices=names, metavar="NAME", help=", ".join(names))
    add("--task", choices=[*TASKS, "gec"], help="accepted and not used: a baseline's name tells its task")
    given("-t", "--text", help="run it on this text instead of standard input")
    given("-f", "--file", type=Path, help="run it on this file instead of standard input")
    add("-o", "--out", type=Path, metavar="FILE", help="write here instead of to standard output")
    add("-n", "--normalization", type=str.lower, choices=["nfc", "nfd", "nfkc", "nfkd"], help="of the input")
    for name, (metavar, help_text) in _OPTIONS.items():
        add(f"--{name}", metavar=metavar, help=help_text)
    return parser


def main(arguments: Sequence[str] | None = None) -> None:
    known = {name: each for name, each in baselines().items() if each.kinds[0] in TASKS}
    options = _parser(list(known)).parse_args(arguments)
    with refusing_bad_input():
        if options.out and options.file and options.out.resolve() == options.file.resolve():
            raise InputError("is the input. Give the output another name.", file=str(options.out))
        chosen = _configured(known, options)
        lines = map(clean, _read(options))
        if form := options.normalization:
            lines = (normalise(line, form.upper()) for line in lines)  # type: ignore[assignment]
        examples = [make_example(chosen.kinds[0], line) for line in lines]
        content = "".join(chosen.lines(examples, chosen.run(examples).outputs)).encode()
        if options.out is None:
            click.echo(content, nl=False)
            return
        try:
            options.out.write_bytes(content)
        except OSError as error:
            raise InputError(f"cannot be written ({error.strerror}).", file=str(options.out)) from error


def _configured(known: dict[str, Baseline], options: Namespace) -> Baseline:
    chosen = known[options.baseline]
    given = {name: value for name in _OPTIONS if (value := getattr(options, name))}
    if not _takes(chosen, "dictionary"):
        given.pop("dictionary", None)  # So that one loop can give it to every baseline.
    with_options(chosen, given, local=True)
    acting = known[given.get("corrector", "sec_ctd")] if _takes(chosen, "corrector") else chosen
    if _takes(acting, "dictionary") and not {"dictionary", "predictions"} & set(given):
        raise InputError(f"{acting.name} needs --dictionary FILE, with lines of word, tab and count.")
    return chosen


def _takes(baseline: Baseline, name: str) -> bool:
    return any(option.name == name for option in baseline.options)


def _read(options: Namespace) -> list[str]:
    if options.text is not None:
        return [InputFile.from_bytes("--text", os.fsencode(options.text)).text()]
    if options.file:
        return as_lf(InputFile.from_path(options.file), "").lines()
    return as_lf(InputFile.from_pipe("standard input", sys.stdin.buffer), "").lines()

"""Runs `comet-score` once on several systems' lines, and reads what it wrote."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from scoring.comet import environment, guard, models
from scoring.comet.models import Model
from scoring.comet.variables import child_variables
from scoring.errors import InputError, Unavailable
from scoring.execution.progress import Tally

# What comet-score says of one line: its score under `COMET`, and perhaps `errors`.
Row = dict[str, Any]

_LINE_BREAK = re.compile("[\n\r\v\f\x1c-\x1e\x85\u2028\u2029]")
# A drawing of its progress bar, of which each system gets one. A finished bar ends its line.
_BAR = re.compile(rb"Predicting[^\r\n]*?(\d+)%[^\r\n]*(\n?)")
_POLL_SECONDS = 0.2
_LOG_TAIL = 4000


def as_line(text: str) -> str:
    """The text as comet-score reads it. Only its leading spaces move the offsets of the rest."""
    return _LINE_BREAK.sub(" ", text).strip()


def score_lines(
    model: Model,
    sources: Sequence[str],
    systems: Sequence[Sequence[str]],
    references: Sequence[str] | None,
    threads: int,
) -> list[list[Row]]:
    """Each system gets a file of its own, so that the model encodes sources and references only once."""
    program = environment.find_program()
    with TemporaryDirectory(prefix="evalhub-comet-") as name:
        folder = Path(name).absolute()
        files = [_write(folder / f"system-{number}.txt", own) for number, own in enumerate(systems, 1)]
        command = [str(program), "-s", _write(folder / "sources.txt", sources), "-t", *files]
        if references is not None:
            command += ["-r", _write(folder / "references.txt", references)]
        command += ["--model", model.argument, "--gpus", str(_gpus()), "--to_json", str(folder / "scores.json")]
        status, log = _run(command, folder, threads, Tally(100 * len(systems)))
        if status:
            raise _failure(status, log, model)
        return _read(folder / "scores.json", files, len(sources))


def _write(path: Path, texts: Iterable[str]) -> str:
    with path.open("w", encoding="utf-8", errors="replace", newline="\n") as file:
        file.writelines(f"{as_line(text)}\n" for text in texts)
    return str(path)


def _gpus() -> int:
    """Given 1, comet-score still takes the CPU if its torch finds no GPU."""
    is_hidden = os.environ.get("CUDA_VISIBLE_DEVICES") in ("", "-1")
    return 1 if shutil.which("nvidia-smi") and not is_hidden else 0


def _run(command: Sequence[str], folder: Path, threads: int, tally: Tally) -> tuple[int, str]:
    """Return the exit status and the end of the log. Whoever listens to `tally` can stop the program by raising."""
    with (
        (folder / "log.txt").open("wb") as written,
        (folder / "log.txt").open("rb") as log,
        # Leaving this block closes the pipe, and the guard then ends the program.
        subprocess.Popen(
            [sys.executable, "-I", "-S", guard.__file__, str(folder), *command],
            env={"OMP_NUM_THREADS": str(threads)} | child_variables(),
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=written,
            start_new_session=True,
        ) as process,
    ):
        unfinished, finished, told = b"", 0, 0
        while process.returncode is None:
            with suppress(subprocess.TimeoutExpired):
                process.wait(_POLL_SECONDS)
            text = unfinished + log.read()
            bars = _BAR.findall(text)
            finished += sum(100 for _, line_end in bars if line_end)
            done = finished + (int(bars[-1][0]) if bars and not bars[-1][1] else 0)
            tally.add(max(done - told, 0))
            told, unfinished = max(done, told), text.rpartition(b"\n")[2][-_LOG_TAIL:]
        log.seek(max(log.tell() - _LOG_TAIL, 0))
        return process.returncode, log.read().decode(errors="replace")


def _failure(status: int, log: str, model: Model) -> InputError:
    if "requires -r/--references" in log:
        return InputError(
            f"The COMET model {model.given} needs references, and was given none. "
            f"Add them, or name a model that needs none, such as {models.WITHOUT_REFERENCES}."
        )
    if "not supported by COMET" in log and model.is_checkpoint:
        return Unavailable(f"There is no COMET checkpoint at {model.argument}.")
    # It hides why a download failed. Without a token, a gated model's folder may come without its checkpoint.
    if "not supported by COMET" in log or ("Invalid checkpoint path" in log and not model.is_checkpoint):
        instead = f" Or set comet's option model to {models.UNGATED}, which needs no token."
        return Unavailable(
            f"comet-score could not download the model {model.given}. Check its name and the connection to "
            "huggingface.co. For CometKiwi and XCOMET, accept the licence on the model's page, and set HF_TOKEN."
            + (instead if model.given == models.WITHOUT_REFERENCES else "")
        )
    if status == 128 + signal.SIGKILL:
        return InputError("comet-score was killed, most likely because the machine ran out of memory.")
    last_line = log.strip().rpartition("\n")[2].rpartition("\r")[2][:300]
    return InputError(f"comet-score failed with exit status {status}. {last_line}".strip())


def _read(path: Path, files: Sequence[str], count: int) -> list[list[Row]]:
    def without_texts(cells: Row) -> Row:
        return {key: value for key, value in cells.items() if key not in ("src", "mt", "ref")}

    try:
        by_file = json.loads(path.read_text(encoding="utf-8"), object_hook=without_texts)
    except (OSError, ValueError):
        raise InputError("comet-score ended without writing its scores as JSON.") from None
    systems: list[Any] = [by_file.get(file, []) if isinstance(by_file, dict) else [] for file in files]
    for rows in systems:
        scored = sum(map(_is_row, rows)) if isinstance(rows, list) else 0
        if scored != count or len(rows) != count:
            raise InputError(f"comet-score gave {scored:,} scores for {count:,} lines, so none of them was used.")
    return systems


def _is_row(row: object) -> bool:
    return isinstance(row, dict) and "COMET" in row and type(row["COMET"]) in (int, float, type(None))

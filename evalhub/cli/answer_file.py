"""Keeps the answers that a baseline has paid for, where there is no database to keep them."""

import hashlib
import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from evalhub.home import UNFINISHED_FOLDER, prepare_home
from evalhub.presentation.terminal import warn
from scoring.baselines import Cache


class AnswerFile(Cache):
    """It has a line for each batch, so a killed command loses at most one. A home that is read-only keeps nothing."""

    def __init__(self, baseline: str, source: Path) -> None:
        self._name = hashlib.sha256(json.dumps([baseline, str(source.resolve())]).encode()).hexdigest()
        self._holds_answers = False

    @property
    def _path(self) -> Path:
        return prepare_home() / UNFINISHED_FOLDER / f"{self._name}.jsonl"

    def get_many(self, keys: Sequence[str]) -> Mapping[str, str]:
        answers = {}
        with suppress(OSError), self._path.open() as file:
            self._holds_answers = True
            for line in file:
                with suppress(ValueError):
                    answers.update(json.loads(line))
        return {key: answers[key] for key in keys if key in answers}

    def set_many(self, answers: Mapping[str, str]) -> None:
        with suppress(OSError):
            self._path.parent.mkdir(mode=0o700, exist_ok=True)
            with self._path.open("a") as file:
                file.write("\n" + json.dumps(answers))
            self._holds_answers = True

    @contextmanager
    def kept_on_failure(self) -> Iterator[None]:
        try:
            yield
        except BaseException:
            if self._holds_answers:
                warn(["The answers so far are kept. Run the same command again to go on."])
            raise
        if self._holds_answers:
            self._path.unlink(missing_ok=True)

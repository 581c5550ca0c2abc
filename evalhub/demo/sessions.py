"""The sessions of the translation demo: one that a model has finished, and one that is waiting for raters."""

import csv
from pathlib import Path

import numpy as np
from django.utils import timezone

from annotations.exchange.imports.importer import RatedFile
from annotations.exchange.imports.sessions import RatedSession
from annotations.sessions import samples
from annotations.sessions.services import create_session
from evalhub.benchmarks.models import Task
from evalhub.demo.loading import Demo, read_folder
from scoring.data import Dataset
from scoring.human.formats.records import RatedSet
from scoring.human.formats.sessions import SessionDescription
from scoring.human.ratings import ErrorSpan, Item, Rating

FOLDER = Path(__file__).parent / "translation"
LABELS = Path(__file__).parent / "translation_labels.csv"
# It drew the examples that were then labelled.
SEED = 1

_GUIDELINES = (
    "Mark the shortest span that shows each error. It is major if it changes the meaning or stops the reader, and "
    "otherwise minor. An output that is mostly English, or unrelated to the source, is one non-translation."
)
_PROVENANCE = (
    "These ratings are model-labelled: one language model rated each output twice, word by word and then by "
    "phrase, and no translator has checked it. The passes are not independent, so their agreement says nothing "
    "about how far people would agree."
)


def _with_finished_session() -> list[Dataset]:
    (dataset,) = read_folder(FOLDER)
    ratings = _read_ratings()
    session = RatedSession.of(
        RatedSet(dataset, ratings),
        SessionDescription(name="Model-labelled sample"),
        LABELS.name,
        guidelines=f"{_PROVENANCE}\n\n{_GUIDELINES}",
        frame=samples.pack(np.ones(len(dataset.examples), dtype=bool)),
        sample_seed=SEED,
        sampled_at=timezone.now(),
    )
    return [RatedFile([session]).joined_to(dataset)]


def _add_open_session(task: Task) -> None:
    create_session(
        eval_set=task.sets.live().get(),
        creator=None,
        name="Try labelling",
        sample=10,
        seed=SEED + 1,
        options={"reference": True},
        guidelines=_GUIDELINES,
        suggestions=True,
    )


def _read_ratings() -> list[Rating]:
    """A row is one error, or a rating without any."""
    spans: dict[tuple[Item, str], list[ErrorSpan]] = {}
    with LABELS.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            own = spans.setdefault((Item(row["system"], int(row["line"]) - 1), row["rater"]), [])
            if row["text"]:
                start = int(row["start"])
                own.append(ErrorSpan((row["class"],), row["severity"], row["side"], start, start + len(row["text"])))
    return [Rating(item, rater, tuple(own)) for (item, rater), own in spans.items()]


TRANSLATION_DEMO = Demo("translation", "translation", _with_finished_session, _add_open_session)

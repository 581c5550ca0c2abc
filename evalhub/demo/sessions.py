"""The translation demo. Each of its sets has a session that a model has finished, and one that waits for raters."""

import csv
from dataclasses import replace
from pathlib import Path

import numpy as np
from django.utils import timezone

from annotations.exchange.imports.importer import RatedFile
from annotations.exchange.imports.sessions import RatedSession
from annotations.sessions import documents, samples
from annotations.sessions.services import create_session
from evalhub.analysis.home import Highlight
from evalhub.benchmarks.models import Task
from evalhub.demo.loading import Demo
from scoring.data import Dataset
from scoring.formats.files import InputFile, Tree
from scoring.formats.inputs import ReadOptions
from scoring.formats.reading import Handed, read
from scoring.human.formats.records import RatedSet
from scoring.human.formats.sessions import SessionDescription
from scoring.human.ratings import ErrorSpan, Item, Rating

FOLDER = Path(__file__).parent / "translation"
LABELS = Path(__file__).parent / "translation_labels.csv"
CAMPAIGN = Path(__file__).parent / "campaign"
DOCUMENT_LABELS = Path(__file__).parent / "campaign_labels.csv"
_SIMILARITY = Path(__file__).parent / "similarity"
# It drew the examples and the documents that were then labelled.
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
_DOCUMENT_PROVENANCE = (
    "These ratings are model-labelled: one language model rated each output once, with its document in view and "
    "knowing the system, and no translator has checked it."
)
_DOCUMENTS_DESCRIPTION = (
    "A demo of 24 short documents whose English sources and French references are model-written. Three public models "
    "translated them line by line. MiniLM-src is a score from elsewhere: the cosine between a multilingual MiniLM's "
    "embeddings of the output and of the source."
)


def _read_sets() -> list[Dataset]:
    sentences = _read_set(FOLDER, "en-de")
    whole = replace(
        _read_set(CAMPAIGN, "en-fr"),
        title="English to French",
        description=_DOCUMENTS_DESCRIPTION,
        metrics=sentences.metrics,
    )
    return [
        _with_finished_session(sentences, "Model-labelled sample", LABELS, _PROVENANCE),
        _with_finished_session(whole, "Model-labelled documents", DOCUMENT_LABELS, _DOCUMENT_PROVENANCE),
    ]


def _read_set(folder: Path, pair: str) -> Dataset:
    scores = InputFile.from_path(_SIMILARITY / pair / "MiniLM-src.seg.score")
    (dataset,) = read(Handed(Tree.from_path(folder), scores=[scores]), ReadOptions()).sets
    return dataset


def _with_finished_session(dataset: Dataset, name: str, labels: Path, provenance: str) -> Dataset:
    session = RatedSession.of(
        RatedSet(dataset, _read_ratings(labels)),
        SessionDescription(name=name),
        labels.name,
        guidelines=f"{provenance}\n\n{_GUIDELINES}",
        frame=samples.pack(np.ones(len(dataset.examples), dtype=bool)),
        sample_seed=SEED,
        sampled_at=timezone.now(),
        whole_documents=any(example.document for example in dataset.examples),
    )
    return RatedFile([session]).joined_to(dataset)


def _complete_sessions(task: Task) -> None:
    sentences, whole = (task.sets.live().get(slug=pair) for pair in ("en-de", "en-fr"))
    # Imported ratings name only their segments, so the draw of their documents is repeated.
    finished = whole.sessions.get()
    frame = samples.frame_of(finished)
    among = documents.to_choose_from(whole, frame, frame, first_segments=None)
    documents.store(finished, documents.draw(among, seed=SEED, examples=len(finished.positions)))
    create_session(
        eval_set=sentences,
        creator=None,
        name="Try labelling",
        sample=10,
        seed=SEED + 1,
        options={"reference": True},
        guidelines=_GUIDELINES,
        suggestions=True,
    )
    create_session(
        eval_set=whole,
        creator=None,
        name="Try rating documents",
        protocol="esa",
        sample_documents=2,
        seed=SEED + 1,
    )


def _read_ratings(labels: Path) -> list[Rating]:
    """A row is one error, or a rating without any."""
    spans: dict[tuple[Item, str], list[ErrorSpan]] = {}
    with labels.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            own = spans.setdefault((Item(row["system"], int(row["line"]) - 1), row["rater"]), [])
            if row["text"]:
                start = int(row["start"])
                own.append(ErrorSpan((row["class"],), row["severity"], row["side"], start, start + len(row["text"])))
    return [Rating(item, rater, tuple(own)) for (item, rater), own in spans.items()]


TRANSLATION_DEMO = Demo(
    "translation",
    "translation",
    "Three small models, ranked with intervals, and their errors labelled by class.",
    Highlight("Read the leaderboard", "en-de/"),
    _read_sets,
    _complete_sessions,
)

"""Sets of speech from texts in memory."""

import json

from scoring.evaluation.datasets import score_dataset
from scoring.formats.files import InputFile, Tree
from scoring.formats.inputs import ReadOptions
from scoring.metric import Gold
from scoring.registry import create_metric
from tests.fixtures.reading import read_tree


def file(name, text):
    return InputFile.from_bytes(name, text.encode())


def folder(files, **options):
    return read_tree(
        Tree.of("calls", ((name, file(name, text)) for name, text in files.items())), ReadOptions(**options)
    )


def manifest(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def counted(dataset, text):
    """The words that WER compares, for a set of one example."""
    (words,) = create_metric("wer", dataset.settings).counted_words(Gold(dataset.examples), [text])
    return words


def scores(dataset, metric="wer"):
    return {system: own[metric] for system, own in score_dataset(dataset).scores.items()}

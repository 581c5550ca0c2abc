"""The demo of language models. Its logs are read as a user's are, and have no place to say that they are made up."""

from dataclasses import replace
from pathlib import Path

from evalhub.analysis.home import Highlight
from evalhub.demo.loading import Demo, read_folder
from scoring.data import Dataset

LOGS = Path(__file__).parent / "language_models" / "logs"

_PROVENANCE = "The questions and the replies are model-written, and the two systems are made up."
_DESCRIPTIONS = {
    "coding": "A demo of 40 requests for a Python function. A reply passes if its code meets every check.",
    "quiz": "A demo of 40 questions with four choices each.",
}


def _read_sets() -> list[Dataset]:
    return [replace(each, description=f"{_DESCRIPTIONS[each.name]} {_PROVENANCE}") for each in read_folder(LOGS)]


LANGUAGE_MODEL_DEMO = Demo(
    "llm",
    "language models",
    "Two models' logs from a harness. The new one wins, but is worse with dates.",
    Highlight("See what it broke", "coding/compare/"),
    _read_sets,
)

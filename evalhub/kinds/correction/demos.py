from pathlib import Path

from evalhub.analysis.home import Highlight
from evalhub.demo.loading import Demo
from scoring.correction.lines import TASKS

_INTRODUCTIONS = {
    "wsc": (
        "A word splitter puts missing spaces back, and each wrong split or merge is marked.",
        Highlight("See the splits", "demo-no-spaces/examples/"),
    ),
    "sec": (
        "Three spell checkers fix typos, miss some, and change words that were right.",
        Highlight("See the corrections", "demo-typos/examples/"),
    ),
    "sedw": (
        "Detectors flag the misspelt words, and you see their misses and false alarms.",
        Highlight("See the flagged words", "demo-typos/examples/"),
    ),
    "seds": ("Detectors say of each whole sentence whether it has a typo.", Highlight("See the scores", "demo-typos/")),
}
DEMOS = [
    Demo.of_folder(kind, label.lower(), *_INTRODUCTIONS[kind], Path(__file__).parent / "demo" / kind)
    for kind, label in TASKS.items()
]

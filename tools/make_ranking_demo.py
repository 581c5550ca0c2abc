"""Write short dialogs about the captioning demo's pictures from templates, and rank them with the built-in baselines.

.venv/bin/python tools/make_ranking_demo.py
"""

import json
import random
import re
import shutil
from pathlib import Path

from scoring.baselines import get_baseline
from scoring.data import Example
from scoring.formats.files import InputFile
from scoring.ranking.formats.visdial import read_dialogs
from scoring.ranking.questions import candidates, key_of

EVALHUB = Path(__file__).resolve().parent.parent / "evalhub"
PICTURES, DEMO = EVALHUB / "demo/captioning/shapes", EVALHUB / "kinds/ranking/demo/shapes"
COLORS = ("red", "blue", "green", "yellow", "purple")
CORNERS = {"circle": "none", "triangle": "three", "square": "four", "hexagon": "six"}
CANDIDATES = 20
# The answers that fit, each with its relevance.
Answers = dict[str, float]
YES = {"yes": 1.0, "yes, it is": 1.0, "i think so": 0.6}
NO = {"no": 1.0, "no, it is not": 1.0, "i don't think so": 0.6}
EVASIONS = {"hard to say": 0.2, "i can't tell": 0.2}


def color_answers(color: str) -> Answers:
    return {color: 1.0, f"it is {color}": 1.0, f"looks {color} to me": 0.8}


def shape_answers(shape: str) -> Answers:
    return {f"a {shape}": 1.0, f"it is a {shape}": 1.0}


def corner_answers(shape: str) -> Answers:
    return {CORNERS[shape]: 1.0, f"it has {CORNERS[shape]}": 1.0}


def dialog_about(caption: str, chance: random.Random) -> tuple[str, list[tuple[str, Answers]]]:
    found = re.fullmatch(r"A (\w+) (\w+) (above|to the left of) a (\w+) (\w+)\.", caption)
    assert found
    color, shape, place, other_color, other_shape = found.groups()
    guess = chance.choice([color, chance.choice(COLORS)])
    return f"a {shape} and another shape on white", [
        (f"is the {shape} {guess}", YES if guess == color else NO),
        ("what is the other shape", shape_answers(other_shape)),
        ("what color is it", color_answers(other_color)),
        ("how many corners does it have", corner_answers(other_shape)),
        (f"is it below the {shape}", YES if place == "above" else NO),
    ]


def write(name: str, content: object) -> InputFile:
    (DEMO / name).write_text(json.dumps(content, separators=(",", ":")) + "\n")
    return InputFile.from_path(DEMO / name)


def word_overlap(example: Example) -> dict[str, object]:
    """Raw scores: the share of an answer's words that the question or the caption has too."""
    said = set(f"{example.sources[0]} {example.facts['caption']}".split())
    words = [text.split() for text in candidates(example)]
    return {**key_of(example), "scores": [round(len(said.intersection(own)) / len(own), 2) for own in words]}


def main() -> None:
    chance = random.Random(1)
    groups = [
        YES,
        NO,
        EVASIONS,
        *map(color_answers, COLORS),
        *map(shape_answers, CORNERS),
        *map(corner_answers, CORNERS),
    ]
    answers = [text for group in groups for text in group]
    captions = json.loads((PICTURES / "captions.json").read_text())["annotations"]
    questions: dict[str, int] = {}
    dialogs, dense = [], []
    for image, first in sorted({each["image_id"]: each["caption"] for each in reversed(captions)}.items()):
        caption, turns = dialog_about(first, chance)
        annotated, rounds = chance.randint(1, len(turns)), []
        for number, (question, fitting) in enumerate(turns, 1):
            options = [
                *fitting,
                *chance.sample([text for text in answers if text not in fitting], CANDIDATES - len(fitting)),
            ]
            chance.shuffle(options)
            (truth,) = chance.choices(list(fitting), [3, *[1] * (len(fitting) - 1)])
            turn = {"question": questions.setdefault(question, len(questions)), "answer": answers.index(truth)}
            rounds.append(
                {**turn, "answer_options": list(map(answers.index, options)), "gt_index": options.index(truth)}
            )
            if number == annotated:
                shares = [(EVASIONS | fitting).get(text, 0) for text in options]
                dense.append({"image_id": image, "round_id": number, "gt_relevance": shares})
        dialogs.append({"image_id": image, "caption": caption, "dialog": rounds})
    shutil.copytree(PICTURES / "images", DEMO / "images", dirs_exist_ok=True)
    (DEMO / "ranks").mkdir(exist_ok=True)
    gold = write("shapes.json", {"data": {"questions": list(questions), "answers": answers, "dialogs": dialogs}})
    write("dense.json", dense)
    examples = read_dialogs(gold, "")
    write("ranks/word-overlap.json", list(map(word_overlap, examples)))
    for name in ("answer-frequency", "nearest-questions"):
        write(f"ranks/{name}.json", [output.data for output in get_baseline(name).run(examples).outputs if output])


if __name__ == "__main__":
    main()

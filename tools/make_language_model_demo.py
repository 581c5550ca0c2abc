"""Have Inspect score the demo's model-written replies, and store its logs.

EvalHub does not depend on Inspect, so give it a virtualenv of its own:

    pip install inspect-ai
    python tools/make_language_model_demo.py

No model runs. The questions and the replies of the two made-up systems are in `tools/language_model_demo/`.
"""

import csv
import json
import re
import tempfile
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import inspect_ai
from inspect_ai.dataset import Sample
from inspect_ai.log import EvalLog
from inspect_ai.model import (
    ChatMessage,
    ChatMessageAssistant,
    ChatMessageSystem,
    ChatMessageUser,
    ModelAPI,
    ModelOutput,
    modelapi,
)
from inspect_ai.scorer import CORRECT, INCORRECT, Score, Scorer, Target, accuracy, choice, scorer, stderr
from inspect_ai.solver import TaskState, multiple_choice

WRITTEN = Path(__file__).resolve().parent / "language_model_demo"
LOGS = WRITTEN.parent.parent / "evalhub" / "demo" / "language_models" / "logs"
SYSTEMS = ("old", "new")
INSTRUCTION = "Answer with one block of Python."
# The rest, such as the transcript and the timings, would make the logs over ten times as large.
KEPT_OF_RUN = ("created", "task", "task_id", "dataset", "model", "config", "packages", "scorers")
KEPT_OF_SAMPLE = ("id", "epoch", "input", "choices", "target", "metadata", "output", "scores")

# By question and system.
replies: dict[str, dict[str, str]] = {}


@modelapi(name="made-up")
class WrittenReplies(ModelAPI):
    async def generate(self, input: list[ChatMessage], *args: Any, **kwargs: Any) -> ModelOutput:
        (written,) = (each for question, each in replies.items() if question in input[-1].text)
        return ModelOutput.from_content(self.model_name, written[self.model_name])


@scorer(metrics=[accuracy(), stderr()])
def passes() -> Scorer:
    """Right if every line of the target holds. The code runs without a sandbox, since it is all in this repository."""

    async def score(state: TaskState, target: Target) -> Score:
        (code,) = re.findall(r"```python\n(.*?)```", state.output.completion, re.DOTALL)
        names: dict[str, Any] = {}
        exec(code, names)
        faults = [fault for check in target.text.splitlines() if (fault := fault_of(check, names))]
        return Score(value=INCORRECT if faults else CORRECT, explanation=" ".join(faults) or "Every check holds.")

    return score


def fault_of(check: str, names: dict[str, Any]) -> str:
    call, expected = check.split(" == ")
    try:
        result = eval(call, names)
    except Exception as error:
        return f"{call} raised {type(error).__name__}: {error}."
    return "" if result == eval(expected) else f"{call} gave {result!r}, not {expected}."


def coding() -> Iterator[Sample]:
    for subject, problems in tomllib.loads((WRITTEN / "coding.toml").read_text(encoding="utf-8")).items():
        for problem in problems:
            old, new = (f"```python\n{problem[system]}\n```" for system in SYSTEMS)
            replies[problem["ask"]] = {"old": old, "new": f"{problem['says']}\n\n{new}"}
            turns = [
                (ChatMessageAssistant if place % 2 else ChatMessageUser)(content=text)
                for place, text in enumerate([*problem.get("before", ()), problem["ask"]])
            ]
            yield Sample(
                [ChatMessageSystem(content=INSTRUCTION), *turns],
                target="\n".join(problem["checks"]),
                metadata={"subject": subject, "difficulty": problem["difficulty"]},
            )


def quiz() -> Iterator[Sample]:
    with (WRITTEN / "quiz.csv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            replies[row["question"]] = {"old": f"ANSWER: {row['old']}", "new": f"{row['says']}\n\nANSWER: {row['new']}"}
            yield Sample(
                row["question"],
                choices=[row[letter] for letter in "ABCD"],
                target=row["target"],
                metadata={field: row[field] for field in ("subject", "difficulty")},
            )


def only(record: dict[str, Any], *keys: str) -> dict[str, Any]:
    return {key: record[key] for key in keys if key in record}


def line_of(sample: dict[str, Any]) -> str:
    kept = only(sample, *KEPT_OF_SAMPLE) | {"output": only(sample["output"], "completion")}
    if isinstance(sample["input"], list):
        kept["input"] = [only(message, "role", "content") for message in sample["input"]]
    return json.dumps(kept, ensure_ascii=False, separators=(",", ":"))


def store(log: EvalLog) -> None:
    if log.status != "success":
        raise SystemExit(log.error)
    whole = log.model_dump(mode="json", exclude_none=True)
    header = only(whole, "version", "status", "eval", "results") | {"eval": only(whole["eval"], *KEPT_OF_RUN)}
    samples = ",\n".join(map(line_of, whole["samples"]))
    text = f'{json.dumps(header).removesuffix("}")}, "samples": [\n{samples}\n]}}\n'
    path = LOGS / f"{log.eval.task}_{log.eval.model.rpartition('/')[2]}.json"
    path.write_text(text, encoding="utf-8", newline="\n")


def main() -> None:
    tasks = [
        inspect_ai.Task(list(coding()), scorer=passes(), name="coding"),
        inspect_ai.Task(list(quiz()), solver=multiple_choice(), scorer=choice(), name="quiz"),
    ]
    LOGS.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        for log in inspect_ai.eval(tasks, [f"made-up/{system}" for system in SYSTEMS], log_dir=folder, display="plain"):
            store(log)


if __name__ == "__main__":
    main()

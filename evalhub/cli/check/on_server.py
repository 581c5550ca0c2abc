"""Compares two systems of a set on a server."""

from typing import Any

from evalhub.cli.check.verdict import Comparison, Side, WorseExample
from evalhub.client import Client


def compare_on_server(
    hub: Client, task: str, eval_set: str, new: str, old: str, metric: str, *, worst: int, timeout: float
) -> Comparison:
    answer = hub.compare(task, eval_set, new, old, metric, timeout=timeout)
    # Another build may push a later version before the examples are fetched.
    new, old, metric = answer["version_a"], answer["version_b"], answer["metric"]

    def side(example: dict[str, Any], system: str) -> Side:
        own = example["predictions"][system]
        return Side(system, own["scores"][metric], own["text"], own.get("reasons", {}).get(metric, ""))

    examples = hub.worst_examples(task, eval_set, new, old, metric, limit=worst) if worst and answer["losses"] else []
    return Comparison(
        set_name=f"{task}/{eval_set}",
        new=new,
        old=old,
        new_score=answer["score_a"],
        old_score=answer["score_b"],
        lacking=answer["only_b_scored"],
        note=answer["resample_note"],
        worst=[
            WorseExample(
                each["index"] + 1,
                next(iter(each["sources"]), ""),
                next(iter(each["references"]), ""),
                side(each, new),
                side(each, old),
            )
            for each in examples
        ],
        **{key: answer[key] for key in ("metric", "higher_is_better", "examples", "low", "high", "p_value")},
        **{key: answer[key] for key in ("wins", "losses")},
    )

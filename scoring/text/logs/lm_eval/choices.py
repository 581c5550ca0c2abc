"""Multiple choice. The harness logs neither what a model chose nor, plainly, what was right: both are worked out."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from string import ascii_uppercase
from typing import Any

import numpy as np

from scoring.data import CHOICES, Example, Output
from scoring.formats.json_text import storable
from scoring.text.logs.lm_eval.lines import Document, Request, as_list

_BLANK = "_"
_FIRST_WORD = re.compile(r"\A\w*")
_RULES = {
    "acc": "by likelihood",
    "acc_norm": "by likelihood per character",
    "acc_bytes": "by likelihood per byte",
    "acc_mutual_info": "by mutual information",
}


@dataclass(frozen=True, slots=True)
class Question:
    document: Document
    prompt: str
    facts: Mapping[str, Any]
    choices: Sequence[str]
    loglikelihoods: Sequence[float]
    # The choice that each of the harness's accuracies takes, for those that the example has. The first is shown.
    picks: Mapping[str, int]
    # Whether the choices are in the prompts, as in Winogrande. The target is then only the words after them.
    has_blank: bool

    @property
    def chosen(self) -> int:
        return next(iter(self.picks.values()))

    @property
    def other_picks(self) -> dict[str, int]:
        """Of the accuracies that take another choice than the one shown."""
        return {metric: at for metric, at in self.picks.items() if at != self.chosen}

    def example(self, right: Sequence[int]) -> Example:
        facts = {"id": self.document.id, **self.facts, CHOICES: list(self.choices)}
        return Example((self.prompt,), tuple(self.choices[at] for at in right), facts=facts)

    def output(self) -> Output:
        data: dict[str, Any] = {"chosen": [self.chosen]}
        if self.other_picks:
            data["chosen_by"] = self.other_picks
        if all(map(math.isfinite, self.loglikelihoods)):
            data["loglikelihoods"] = list(self.loglikelihoods)
        return Output(self.choices[self.chosen], data)

    def reasons(self) -> dict[str, str]:
        return {metric: f"Chosen {_RULES[metric]}: {self.choices[at]}" for metric, at in self.other_picks.items()}

    def fits(self, right: Sequence[int]) -> bool:
        """Whether the logged accuracies are what they would be with these right choices."""
        logged = ((self.document.value(metric), at) for metric, at in self.picks.items())
        return bool(right) and all(value == (at in right) for value, at in logged if value in (0, 1))


def read_question(document: Document, config: Mapping[str, Any]) -> Question:
    requests, alone = document.requests, []
    half = len(requests) // 2
    # For mutual information, each choice is weighed a second time, without the prompt.
    if document.value("acc_mutual_info") is not None and not any(each.arguments[0] for each in requests[half:]):
        requests, alone = requests[:half] or requests, [each.loglikelihood for each in requests[half:]]
    weights = np.array([each.loglikelihood for each in requests])
    endings = _without_delimiter([each.continuation or "" for each in requests], config)
    scores = {"acc": weights}
    if has_blank := len(set(endings)) == 1 and any(each.arguments[0] != requests[0].arguments[0] for each in requests):
        (prompt, choices), facts = _with_blank(requests), dict[str, Any]()
    else:
        (prompt, facts), choices = requests[0].prompt, [each.strip() for each in endings]
        with np.errstate(all="ignore"):
            scores["acc_norm"] = weights / [len(each) for each in endings]
            scores["acc_bytes"] = weights / [len(each.encode(errors="replace")) for each in endings]
            if len(alone) == len(weights):
                scores["acc_mutual_info"] = weights - alone
    logged = [metric for metric in scores if document.value(metric) is not None] or ["acc"]
    picks = {metric: int(np.argmax(scores[metric])) for metric in logged}
    return Question(document, prompt, facts, list(map(storable, choices)), weights.tolist(), picks, has_blank)


def right_choices(questions: Sequence[Question], config: Mapping[str, Any]) -> list[list[int]]:
    """A target is logged as text, so `2` may be an index or a choice. The reading that explains the scores is taken."""
    readings = [_by_index, _by_text, _by_letter]
    if isinstance(questions[0].document.fields.get(str(config.get("doc_to_target"))), str):
        readings = [_by_text, _by_index, _by_letter]
    readings.sort(key=lambda reading: -sum(each.fits(_read_target(each, reading)) for each in questions))

    def right(question: Question) -> list[int]:
        if question.has_blank:
            return _in_blank(question, config)
        return _by_labels(question) or next(filter(None, (_read_target(question, each) for each in readings)), [])

    return list(map(right, questions))


def _without_delimiter(continuations: Sequence[str], config: Mapping[str, Any]) -> list[str]:
    delimiter = str(config.get("target_delimiter", " "))
    has_it = all(each.startswith(delimiter) for each in continuations)
    return [each.removeprefix(delimiter) if has_it else each for each in continuations]


def _with_blank(requests: Sequence[Request]) -> tuple[str, list[str]]:
    """One prompt with a blank, and the whole words that each of the prompts has there."""
    prompts = [each.prompt[0] for each in requests]
    shared = _shared_start(prompts)
    # A script without spaces has no word to go back to the start of.
    start = shared[: len(shared) - len(shared.rsplit(maxsplit=1)[-1])] if _ends_in_word(shared) else shared
    rests = [each.removeprefix(start) for each in prompts]
    end = _FIRST_WORD.sub("", _shared_start([each[::-1] for each in rests])[::-1])
    ending = requests[0].continuation or ""
    space = "" if ending[:1].isspace() or end[-1:].isspace() else " "
    return f"{start}{_BLANK}{end}{space}{ending}", [each.removesuffix(end).strip() for each in rests]


def _shared_start(texts: Sequence[str]) -> str:
    first, last = min(texts), max(texts)
    return first[: next((at for at, each in enumerate(first) if each != last[at]), len(first))]


def _ends_in_word(text: str) -> bool:
    return bool(text) and not text[-1].isspace() and len(text.rsplit(maxsplit=1)) > 1


def _in_blank(question: Question, config: Mapping[str, Any]) -> list[int]:
    """The right choice is not logged. Its field may be named, and otherwise the accuracy may leave only one."""
    if stated := _by_index(question.document.fields.get(str(config.get("doc_to_text"))), question.choices):
        return stated
    fitting = [at for at in range(len(question.choices)) if question.fits([at])]
    return fitting if len(fitting) == 1 else []


def _by_labels(question: Question) -> list[int]:
    """TruthfulQA's mc2 has several right choices, which only the document marks."""
    for value in (each for each in question.document.fields.values() if isinstance(each, dict)):
        choices, labels = value.get("choices"), value.get("labels")
        is_own = isinstance(choices, list) and [str(each).strip() for each in choices] == question.choices
        if is_own and isinstance(labels, list):
            return [at for at, label in enumerate(labels[: len(question.choices)]) if label == 1]
    return []


def _read_target(question: Question, reading: Callable[[Any, Sequence[str]], list[int]]) -> list[int]:
    target = question.document.target
    if found := reading(target, question.choices):
        return found
    return sorted({at for each in as_list(target) or () for at in reading(each, question.choices)})


def _by_index(target: Any, choices: Sequence[str]) -> list[int]:
    spelt = {"False": "0", "True": "1"}.get(str(target), str(target))
    return [at for at in range(len(choices)) if str(at) == spelt]


def _by_text(target: Any, choices: Sequence[str]) -> list[int]:
    return [choices.index(text)] if (text := str(target).strip()) in choices else []


def _by_letter(target: Any, choices: Sequence[str]) -> list[int]:
    letter = str(target).strip(" ().").upper()
    return [at for at, each in enumerate(ascii_uppercase[: len(choices)]) if each == letter]

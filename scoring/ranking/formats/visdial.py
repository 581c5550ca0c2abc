"""VisDial's JSON: dialogs, dense annotations, and submitted ranks or scores."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from scoring.data import Example, Output, SystemOutputs
from scoring.errors import InputError
from scoring.formats.files import InputFile
from scoring.formats.json_limits import read_json_text
from scoring.formats.json_text import UNSTORABLE, parse_json
from scoring.ranking.questions import CANDIDATES, RANKS, RELEVANCE, TRUTH, count_candidates, ranked, ranks_of

SUBSET_FORMAT = "visdial-subset"
# Each round keeps its history, so a dialog costs the square of its length.
MAX_ROUNDS = 200

T = TypeVar("T")


def _whole_number(entry: Any, name: str) -> int:
    """Read a whole number, which scripts write as 7, 7.0 or "7"."""
    value = entry.get(name) if isinstance(entry, dict) else None
    if not (found := re.fullmatch(r"([0-9]{1,18})(\.0)?", str(value))):
        raise ValueError(f'"{name}" must be a whole number, not {str(value)[:40]}.')
    return int(found[1])


def _text(value: Any, what: str) -> str:
    if not isinstance(value, str) or UNSTORABLE.search(value):
        raise ValueError(f"{what} must be text, not {value!r:.40}.")
    return " ".join(value.split())


def _look_up(texts: Sequence[str], indexes: Any, name: str) -> list[str]:
    is_list = isinstance(indexes, list) and set(map(type, indexes)) == {int}
    if not is_list or min(indexes) < 0 or max(indexes) >= len(texts):
        raise ValueError(f'"{name}" must hold whole numbers from 0 to {len(texts) - 1}.')
    return [texts[index] for index in indexes]


def read_dialogs(file: InputFile, encoding: str, *, needs_truth: bool = True) -> list[Example]:
    """One example for each round that has candidates."""
    content = parse_json(read_json_text(file, encoding), file.name)
    data = content.get("data") if isinstance(content, dict) else None
    if not isinstance(data, dict) or not all(
        isinstance(data.get(name), list) for name in ("questions", "answers", "dialogs")
    ):
        cause = 'is no file of VisDial dialogs, which has the lists "questions", "answers" and "dialogs" in "data".'
        raise InputError(cause, file=file.name)
    examples: list[Example] = []
    seen: dict[int, int] = {}
    place = '"data"'
    try:
        questions, answers = (
            [_text(each, f'each of "{name}"') for each in data[name]] for name in ("questions", "answers")
        )
        for number, dialog in enumerate(data["dialogs"], 1):
            place = f"dialog {number}"
            image = _whole_number(dialog, "image_id")
            place += f" (image_id {image})"
            if seen.setdefault(image, number) != number:
                raise ValueError(f"dialog {seen[image]} has the same image_id.")
            examples += _rounds(dialog, image, questions, answers, needs_truth)
    except ValueError as error:
        raise InputError(f"{place}: {error}", file=file.name) from error
    if not examples:
        raise InputError('has no round with "answer_options".', file=file.name)
    return examples


def _rounds(
    dialog: dict[str, Any], image: int, questions: list[str], answers: list[str], needs_truth: bool
) -> Iterator[Example]:
    caption, rounds = _text(dialog.get("caption", ""), '"caption"'), dialog.get("dialog")
    if not isinstance(rounds, list) or len(rounds) > MAX_ROUNDS:
        raise ValueError(f'"dialog" must be a list of at most {MAX_ROUNDS} rounds.')
    history: list[list[str]] = []
    for number, turn in enumerate(rounds, 1):
        try:
            (question,) = _look_up(questions, [_whole_number(turn, "question")], "question")
            answer = _look_up(answers, [turn["answer"]], "answer")[0] if "answer" in turn else ""
            if "answer_options" in turn:
                options = _look_up(answers, turn["answer_options"], "answer_options")
                facts = {"id": f"{image}_{number}", "image_id": image, "round_id": number, "caption": caption}
                facts |= {"history": history[:], CANDIDATES: "\n".join(options)}
                if needs_truth or "gt_index" in turn:
                    facts[TRUTH] = truth = _truth(turn, options, answer)
                    answer = options[truth]
                references = (answer,) if TRUTH in facts else ()
                yield Example((question,), references, (f"round {number}",), group=str(image), facts=facts)
        except ValueError as error:
            raise ValueError(f"round {number}: {error}") from error
        history.append([question, answer])


def _truth(turn: dict[str, Any], options: list[str], answer: str) -> int:
    if "gt_index" not in turn:
        raise ValueError('it has no "gt_index". The test split hides its answers, so it cannot be scored here.')
    truth = _whole_number(turn, "gt_index")
    if truth >= len(options) or ("answer" in turn and options[truth] != answer):
        raise ValueError(f'"gt_index" must be the place of the answer in "answer_options", from 0. It is {truth}.')
    return truth


def _joined(
    file: InputFile, encoding: str, examples: Sequence[Example], read: Callable[[dict[str, Any], Example], T]
) -> dict[int, T]:
    """What `read` makes of each entry, by the position of its round."""
    entries = parse_json(read_json_text(file, encoding), file.name)
    if not isinstance(entries, list) or not entries:
        raise InputError('must be a list of entries, each with "image_id" and "round_id".', file=file.name)
    positions = {example.facts["id"]: position for position, example in enumerate(examples)}
    found: dict[int, T] = {}
    for number, entry in enumerate(entries, 1):
        place = f"entry {number}"
        try:
            image, turn = _whole_number(entry, "image_id"), _whole_number(entry, "round_id")
            place += f" (image_id {image}, round_id {turn})"
            position = positions.get(f"{image}_{turn}")
            if position is None:
                hint = " round_id counts from 1." if turn == 0 else ""
                raise ValueError(f"the dialogs have no such round.{hint}")
            if position in found:
                raise ValueError("an earlier entry is for the same round.")
            found[position] = read(entry, examples[position])
        except (ValueError, OverflowError) as error:
            raise InputError(f"{place}: {error}", file=file.name) from error
    return found


def _numbers(entry: dict[str, Any], name: str, example: Example) -> list[Any]:
    values, count = entry.get(name), count_candidates(example)
    if not isinstance(values, list) or not set(map(type, values)) <= {int, float}:
        raise ValueError(f'"{name}" must be a list of numbers.')
    if len(values) != count:
        raise ValueError(f'"{name}" has {len(values)} numbers, but the round has {count} candidates.')
    return values


def with_dense(examples: Sequence[Example], file: InputFile, encoding: str) -> list[Example]:
    def read(entry: dict[str, Any], example: Example) -> Example:
        # The annotations of the training split use the shorter name.
        name = "relevance" if "relevance" in entry else "gt_relevance"
        shares = _numbers(entry, name, example)
        if RELEVANCE in example.facts:
            raise ValueError("another file has annotated this round already.")
        if not all(0 <= share <= 1 for share in shares):
            raise ValueError(f'"{name}" must hold shares from 0 to 1.')
        return replace(example, facts={**example.facts, RELEVANCE: shares}, tags=(*example.tags, "dense"))

    annotated = _joined(file, encoding, examples, read)
    return [annotated.get(position, example) for position, example in enumerate(examples)]


def _checked_ranks(ranks: list[Any]) -> list[int]:
    missing = set(range(1, len(ranks) + 1)).difference(ranks)
    if not missing:
        return list(map(int, ranks))
    if set(ranks) == set(range(len(ranks))):
        cause = "They start at 0"
    elif any(rank % 1 for rank in ranks):
        cause = 'Raw scores go under the name "scores"'
    else:
        cause = f"No candidate has rank {min(missing)}"
    raise ValueError(f'"ranks" must be a permutation of 1 to {len(ranks)}. {cause}.')


def read_submission(
    name: str, file: InputFile, examples: Sequence[Example], encoding: str, *, subset: bool
) -> SystemOutputs:
    tied = 0

    def read(entry: dict[str, Any], example: Example) -> Output:
        nonlocal tied
        if RANKS in entry or "scores" not in entry:
            return ranked(example, _checked_ranks(_numbers(entry, RANKS, example)))
        scores = _numbers(entry, "scores", example)
        if any(score != score for score in scores):
            raise ValueError('"scores" holds NaN.')
        tied += scores.count(scores[example.facts[TRUTH]]) > 1
        return ranked(example, ranks_of(scores))

    found = _joined(file, encoding, examples, read)
    if len(found) < len(examples) and not subset:
        first = next(example.facts for position, example in enumerate(examples) if position not in found)
        raise InputError(
            f"is missing {len(examples) - len(found):,} of the {len(examples):,} rounds, first image_id "
            f"{first['image_id']}, round_id {first['round_id']}. To score only the rounds that it has, choose the "
            f"output format {SUBSET_FORMAT} (--pred-format).",
            file=file.name,
        )
    note = f"the true answer is tied with another in {tied:,} of {len(found):,} rounds; the lower index wins"
    report = {"rounds": len(found), "tied": tied, **({"summary": note} if tied else {})}
    outputs = [found.get(position) for position in range(len(examples))]
    return SystemOutputs(name, outputs, report, [f"{file.name}: {note}."] if tied else [])

"""Chat messages in a cell are a conversation, and its last reply is an output or a reference."""

import json

import pytest

from scoring.formats.limits import MAX_LINE_CHARACTERS
from scoring.formats.messages import turns_of
from scoring.formats.unclear_columns import UnclearColumns
from tests.scoring.formats.ferry_table import references, table
from tests.scoring.formats.test_tables import jsonl, outputs, read

TURNS = [("system", "Be brief."), ("user", "Name a\nriver."), ("assistant", "The Nile."), ("user", "Another?")]
CHAT = [{"role": role, "content": text} for role, text in TURNS]
ANSWERED = [*CHAT, {"role": "assistant", "content": "The Rhine."}]
SHAREGPT = {"system": "system", "user": "human", "assistant": "gpt"}


def turns(dataset):
    example = dataset.examples[0]
    return [(turn.role, example.sources[0][turn.start : turn.end]) for turn in turns_of(example)]


@pytest.mark.parametrize(
    ("key", "cell"),
    [
        ("messages", CHAT),
        ("input", [{"role": role, "content": text.replace("\n", "\r\n") + " \n"} for role, text in TURNS]),
        ("conversations", [{"from": SHAREGPT[role], "value": text} for role, text in TURNS]),
        ("prompt", [{"role": role, "content": [{"type": "text", "text": text}]} for role, text in TURNS]),
        ("question", json.dumps(CHAT)),
        ("source", str(CHAT)),
        ("messages", str(CHAT).replace("}, {", "}\n {")),
    ],
    ids=["OpenAI", "CRLF", "ShareGPT", "parts", "JSON in a text", "pandas", "numpy"],
)
def test_messages_become_a_conversation(key, cell):
    dataset = read({"t.jsonl": jsonl([{key: cell, "answer": "The Rhine.", "output": "The Po."}])})

    assert (turns(dataset), outputs(dataset), dataset.warnings) == (TURNS, {"t": ["The Po."]}, [])


def test_a_conversation_is_the_first_source_wherever_its_column_stands():
    dataset = read({"t.csv": table({"src_note": ["on rivers"], "input": [str(CHAT)], "ref": ["The Rhine."]})})

    assert (turns(dataset), dataset.examples[0].sources[1]) == (TURNS, "on rivers")


def test_a_single_question_is_only_its_text_and_other_parts_show_as_their_type():
    parts = [{"type": "text", "text": "What is this?"}, {"type": "image_url", "image_url": {"url": "data:,"}}]

    (example,) = read({"t.jsonl": jsonl([{"messages": [{"role": "user", "content": parts}], "ref": "a"}])}).examples

    assert (example.sources, example.facts) == (("What is this?\n[image]",), {})


@pytest.mark.parametrize("columns", ["ref=messages", "src=messages,ref=messages", "ref=messages.-1.content"])
def test_the_last_reply_can_be_the_reference_and_is_then_not_in_the_source(columns):
    dataset = read({"t.jsonl": jsonl([{"messages": ANSWERED, "output": "The Po."}] * 2)}, columns=columns)

    assert (turns(dataset), references(dataset)[0]) == (TURNS, ("The Rhine.",))


def test_a_conversation_without_a_last_reply_has_no_output():
    rows = [{"ref": "The Po.", "output": chat} for chat in (ANSWERED, CHAT)]

    dataset = read({"t.jsonl": jsonl(rows)})

    assert (turns(dataset), outputs(dataset)) == (TURNS, {"t": ["The Rhine.", None]})


def test_a_last_reply_without_a_role_is_refused():
    with pytest.raises(UnclearColumns, match=r"ends each conversation.*--columns reference=messages"):
        read({"t.jsonl": jsonl([{"messages": ANSWERED, "output": "The Po."}] * 2)})


def test_an_output_in_parts_is_read_whole_and_without_the_thoughts():
    parts = [{"type": "thinking", "thinking": "Hm."}, {"type": "text", "text": "A"}, {"type": "text", "text": "B"}]

    assert outputs(read({"t.jsonl": jsonl([{"ref": "a", "output": parts}] * 2)})) == {"t": ["A\nB"] * 2}


@pytest.mark.parametrize(("last", "count"), [("Think of Basel: it is the Rhine!", 4), ("The answer is", 5)])
def test_a_worked_solution_is_not_in_the_source_but_the_start_of_a_reply_is(last, count):
    row = {"messages": [*CHAT, {"role": "assistant", "content": last}], "answer": "Rhine"}

    assert len(turns(read({"t.jsonl": jsonl([row] * 2)}))) == count


@pytest.mark.parametrize(
    "other",
    [{"conversation": 7}, {"conversation": [{"speaker": "A", "says": "Hi."}]}, {"prompt": "a " * MAX_LINE_CHARACTERS}],
    ids=["a number", "another shape", "too long"],
)
def test_what_cannot_be_a_source_is_none_by_these_names(other):
    dataset = read({"t.jsonl": jsonl([{**other, "ref": "a", "hyp": "b"}] * 2)})

    assert (dataset.source_names, outputs(dataset)) == ((), {"t": ["b", "b"]})


def test_prompts_may_differ_by_system_and_may_name_them():
    columns = {"prompt": ["short", "short", "long", "long"], "ref": "abab", "hyp": "wxyz"}

    assert outputs(read({"t.csv": table({**columns, "system": "AABB"})})) == {"A": ["w", "x"], "B": ["y", "z"]}
    with pytest.raises(UnclearColumns, match="system=prompt"):
        read({"t.csv": table(columns)})

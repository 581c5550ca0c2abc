"""A batch's lines come in any order, and a request that failed is a missing output."""

import json

import pytest

from scoring.data import Example
from scoring.errors import InputError
from scoring.formats.files import LOOSE_FILES, InputFile, Tree
from scoring.formats.inputs import ReadOptions
from scoring.formats.messages import turns_of
from scoring.formats.reading import Handed, Target, read
from tests.fixtures.files import as_bytes, lines, tree
from tests.scoring.formats.ferry_table import FRENCH, OURS, RIGHT, references, table
from tests.scoring.formats.test_tables import jsonl, outputs

IDS = ["pier", "gate", "deck"]
GOLD = table({"id": IDS, "reference": RIGHT})


def line(id_, body, status=200):
    response = {"status_code": status, "request_id": "req_1", "body": body}
    return {"id": "batch_req_1", "custom_id": id_, "response": response, "error": None}


def chat(text, model="big", ending="stop", **message):
    choice = {"index": 0, "message": {"role": "assistant", "content": text, **message}, "finish_reason": ending}
    return {"object": "chat.completion", "model": model, "choices": [choice]}


def completion(text):
    return {"object": "text_completion", "model": "big", "choices": [{"text": text, "finish_reason": "stop"}]}


def response(*parts, status="completed"):
    thought = {"type": "reasoning", "summary": [], "content": [{"type": "reasoning_text", "text": "Hm."}]}
    said = [{"type": "message", "role": "assistant", "content": list(parts)}] if parts else []
    return {"object": "response", "status": status, "error": None, "model": "big", "output": [thought, *said]}


def expired(id_):
    return {
        "id": "batch_req_2",
        "custom_id": id_,
        "response": None,
        "error": {"code": "batch_expired", "message": "Late."},
    }


def batch(ids=IDS, texts=OURS, model="big"):
    """In the reverse of the set's order."""
    return jsonl([line(id_, chat(text, model)) for id_, text in zip(ids, texts, strict=False)][::-1])


def requests(ids=IDS, prompts=FRENCH):
    chats = ([{"role": "system", "content": "Translate."}, {"role": "user", "content": text}] for text in prompts)
    return jsonl(
        {"custom_id": id_, "method": "POST", "url": "/v1/chat/completions", "body": {"model": "big", "messages": chat}}
        for id_, chat in zip(ids, chats, strict=True)
    )


def given(files):
    return [InputFile.from_bytes(name, as_bytes(content)) for name, content in files.items()]


def one_set(handed, **options):
    (dataset,) = read(handed, ReadOptions(**options)).sets
    return dataset


def scored(gold, predictions, sources=None, **options):
    return one_set(Handed(gold=given(gold), predictions=given(predictions), sources=given(sources or {})), **options)


def in_folder(files):
    return read(Handed(tree(files)), ReadOptions()).sets


def onto(examples, files, system=""):
    target = Target("generation", "stored", lambda: examples)
    return read(Handed(predictions=given(files), system=system), ReadOptions(), target)


@pytest.mark.parametrize(
    "body",
    [chat, completion, lambda text: response({"type": "output_text", "text": text})],
    ids=["chat", "completions", "responses"],
)
def test_replies_join_the_gold_by_their_ids_under_the_name_of_their_model(body):
    content = jsonl([line(id_, body(text)) for id_, text in zip(IDS, OURS, strict=True)][::-1])

    dataset = scored({"gold.csv": GOLD}, {"batch_1_output.jsonl": "\ufeff" + content.replace("\n", "\r\n\r\n")})

    assert (outputs(dataset), dataset.warnings) == ({"big": OURS}, [])


@pytest.mark.parametrize(
    ("failed", "reason"),
    [
        (expired("gate"), "batch_expired (1). The first is the id gate on line 1, with the message 'Late'."),
        (line("gate", {"error": {"message": "Slow down."}}, 429), "status 429 (1)"),
        (line("gate", chat("Partly", ending="content_filter")), "content filter (1)"),
        (line("gate", chat(None, refusal="I cannot.")), "refusal (1)"),
        (line("gate", chat(None)), "no content (1)"),
        (line("gate", chat("", ending="length")), "no content before the limit of tokens (1)"),
        (line("gate", {"choices": []}), "no content (1)"),
        (line("gate", response({"type": "refusal", "refusal": "I cannot."})), "refusal (1)"),
        (line("gate", response(status="incomplete")), "no content (1)"),
        (line("gate", response(status="failed")), "failed (1)"),
    ],
    ids=range(10),
)
def test_a_failed_request_is_missing_and_reported(failed, reason):
    dataset = scored({"gold.csv": GOLD}, {"b.jsonl": jsonl([failed]) + batch(["pier", "deck"], ["a", ""])})

    (warning,) = dataset.warnings
    assert outputs(dataset) == {"big": ["a", None, ""]}
    assert "1 of 3" in warning
    assert reason in warning


def test_a_reply_that_was_cut_off_or_calls_a_tool_is_an_output():
    call = {"type": "function", "function": {"name": "look", "arguments": '{"at": 9}'}}
    rows = [line("1", chat("The fer", ending="length")), line("2", chat(None, tool_calls=[call]))]

    dataset = one_set(Handed(*given({"b.jsonl": jsonl(rows)})))

    assert outputs(dataset) == {"big": ["The fer", 'look({"at": 9})']}
    assert "cut off at the limit of tokens: 1" in dataset.warnings[0]


def test_alone_it_is_a_set_in_the_order_of_its_ids():
    dataset = one_set(Handed(*given({"run.jsonl": batch(["r-9", "r-10", "r-11"])})))

    assert [each.facts["id"] for each in dataset.examples] == ["r-9", "r-10", "r-11"]
    assert (dataset.name, dataset.reference_names, outputs(dataset)) == ("run", (), {"big": OURS})


FILES = {"in.jsonl": requests(), "out.jsonl": batch(IDS[:2]), "errors.jsonl": jsonl([expired("deck")])}


@pytest.mark.parametrize(
    "handed",
    [
        Handed(tree(FILES)),
        Handed(tree(FILES | {"ref.txt": lines(RIGHT)})),
        Handed(tree(FILES | {"questions.csv": GOLD})),
        Handed(predictions=given(FILES)),
        Handed(sources=given(FILES)[:1], predictions=given(FILES)[1:]),
        Handed(gold=given({"ref.txt": lines(RIGHT)}), sources=given(FILES)[:1], predictions=given(FILES)[1:]),
    ],
    ids=["folder", "folder with lines", "folder with a table", "files", "as sources", "with gold"],
)
def test_the_requests_give_sources_and_order_and_the_errors_their_reasons(handed):
    dataset = one_set(handed)

    last = dataset.examples[-1]
    assert [last.sources[0][turn.start : turn.end] for turn in turns_of(last)] == ["Translate.", FRENCH[2]]
    assert (last.facts["id"], outputs(dataset)) == ("deck", {"big": [*OURS[:2], None]})
    assert ["batch_expired (1)" in each for each in dataset.warnings] == [True]


@pytest.mark.parametrize(
    ("files", "found"),
    [
        ({"a/out.jsonl": batch(), "b/out.jsonl": batch(texts=RIGHT, model="small")}, {"big": OURS, "small": RIGHT}),
        ({"cold.jsonl": batch(), "warm.jsonl": batch(texts=RIGHT)}, {"cold": OURS, "warm": RIGHT}),
        ({"pred_ours.jsonl": batch()}, {"ours": OURS}),
        ({"1.jsonl": batch(IDS[:2]) + jsonl([expired("deck")]), "2.jsonl": batch(IDS[2:], OURS[2:])}, {"big": OURS}),
        ({"b.jsonl": batch(), "pred_old.csv": table({"id": IDS, "output": RIGHT})}, {"big": OURS, "old": RIGHT}),
    ],
    ids=["two models", "two runs", "a given name", "a retry", "beside a table"],
)
def test_the_batches_in_a_folder_are_the_systems_of_its_gold(files, found):
    (dataset,) = in_folder({"test.csv": GOLD, **files})

    assert (outputs(dataset), references(dataset)[0], dataset.warnings) == (found, (RIGHT[0],), [])


def test_folders_with_other_requests_under_the_same_ids_are_other_sets():
    files = {"fr/in.jsonl": requests(), "en/in.jsonl": requests(prompts=RIGHT)}

    datasets = in_folder(files | {"fr/out.jsonl": batch(), "en/out.jsonl": batch(texts=FRENCH)})

    assert {each.name: outputs(each) for each in datasets} == {"en": {"big": FRENCH}, "fr": {"big": OURS}}


@pytest.mark.parametrize(
    ("gold", "ids"),
    [
        ({"ref.txt": lines(RIGHT)}, ["request-1", "request-2", "request-3"]),
        ({"ref.txt": lines(RIGHT)}, ["0", "1", "2"]),
        ({"gold.csv": table({"id": ["17", "14", "15"], "ref": RIGHT})}, ["task-17", "task-14", "task-15"]),
        ({"gold.csv": table({"custom_id": IDS, "answer": RIGHT})}, IDS),
    ],
)
def test_ids_may_count_the_examples_or_have_a_prefix(gold, ids):
    assert outputs(scored(gold, {"b.jsonl": batch(ids)})) == {"big": OURS}


@pytest.mark.parametrize(
    ("gold", "files", "message"),
    [
        (lines(RIGHT), {"b.jsonl": batch()}, "the lines of a batch are in no order"),
        (lines(RIGHT), {"b.jsonl": batch(["r1", "r2"])}, "the lines of a batch are in no order"),
        (lines(RIGHT), {"b.jsonl": batch("201"), "in.jsonl": requests("201")}, "another order than their numbers"),
        (table({"src": FRENCH[::-1], "ref": RIGHT}), FILES, "in.jsonl, line 1: asks about another example"),
        (table({"id": "012", "ref": RIGHT}), {"b.jsonl": batch("123")}, "counts its ids from 1"),
        (table({"id": "123", "ref": RIGHT}), {"b.jsonl": batch(["r1", "r2"])}, "Give both the same ids"),
        (GOLD, {"b.jsonl": batch("xyz")}, "Its ids are like z, and the set's like pier"),
        (GOLD, {"b.jsonl": batch() + batch(texts=RIGHT)}, "line 4: has a second output for the id deck"),
        (GOLD, {"b.jsonl": jsonl(map(expired, IDS))}, r"every request failed. Reasons: batch_expired \(3\)"),
        (GOLD, {"b.jsonl": batch() + '{"response": null}'}, 'line 4: has no "custom_id"'),
        (GOLD, {"b.jsonl": batch()[:-20]}, "line 3: is not valid JSON"),
        (GOLD, {"a.jsonl": requests(), "b.jsonl": requests(prompts=RIGHT)}, "another input for the id pier"),
    ],
    ids=range(12),
)
def test_what_cannot_be_joined_safely_is_refused(gold, files, message):
    with pytest.raises(InputError, match=message):
        scored({"gold.txt" if gold == lines(RIGHT) else "gold.csv": gold}, files)


def test_it_joins_a_stored_set_under_the_name_that_is_given():
    stored = [Example(facts={"id": id_}) for id_ in IDS]

    assert outputs(onto(stored, FILES)) == {"big": [*OURS[:2], None]}
    assert outputs(onto(stored, {"b.jsonl": batch()}, system="mine")) == {"mine": OURS}
    with pytest.raises(InputError, match="holds requests, but no replies"):
        onto(stored, {"in.jsonl": requests()})


def test_it_is_a_table_for_whoever_names_its_paths_but_not_for_the_columns_of_the_gold():
    gold, path = table({"key": IDS, "response": RIGHT}), "response.body.model"

    assert outputs(scored({"g.csv": gold}, {"b.jsonl": batch()}, columns="id=key,ref=response")) == {"big": OURS}
    assert outputs(scored({"g.csv": GOLD}, {"b.jsonl": batch()}, columns=f"pred={path}")) == {"b": ["big"] * 3}
    with pytest.raises(InputError, match="numbers its rows out of order"):
        scored({"ref.txt": lines(RIGHT)}, {"b.jsonl": batch(["r-1", "r-2", "r-3"])}, columns=f"pred={path}")


def test_a_table_whose_responses_are_texts_is_no_batch():
    content = json.dumps([{"custom_id": "a", "response": "Yes", "reference": "No"}])

    assert outputs(one_set(Handed(*given({"t.json": content})), columns="pred=response")) == {"response": ["Yes"]}


def test_ids_may_have_a_prefix_where_a_failed_request_is_absent():
    dataset = scored({"gold.csv": table({"id": "123", "ref": RIGHT})}, {"b.jsonl": batch(["r-2", "r-3"], OURS[1:])})

    assert outputs(dataset) == {"big": [None, *OURS[1:]]}


@pytest.mark.parametrize(
    "others", [{"response": None, "choices": ["a"]}, {"response": {"ms": 3}}, line("", chat("Raw."))], ids=range(3)
)
def test_a_table_with_its_own_outputs_is_no_batch(others):
    rows = [{**others, "custom_id": id_, "prediction": text} for id_, text in zip(IDS, OURS, strict=True)]

    assert outputs(scored({"gold.csv": GOLD}, {"ours.jsonl": jsonl(rows[::-1])})) == {"ours": OURS}


def test_a_table_keeps_its_own_ids_beside_custom_ones():
    rows = [
        {"id": id_, "custom_id": id_.upper(), "response": None, "pred": text}
        for id_, text in zip(IDS, OURS, strict=True)
    ]

    assert outputs(scored({"gold.csv": GOLD}, {"ours.jsonl": jsonl(rows[::-1])})) == {"ours": OURS}


@pytest.mark.parametrize(
    ("other", "name"), [({"ferry.csv": GOLD}, "ferry"), ({"in.jsonl": requests()}, "openai-batch")]
)
def test_loose_files_name_their_set(other, name):
    files = given({"b.jsonl": batch(), **other})

    assert one_set(Handed(Tree.of(LOOSE_FILES, [(each.name, each) for each in files]))).name == name

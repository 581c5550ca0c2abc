"""All of a set's gold as one value, and as the bytes of a copy. Stored copies must stay readable."""

import gzip
import json
from io import BytesIO
from itertools import chain

from evalhub.benchmarks.loading import load_examples
from evalhub.benchmarks.models import EvalSet
from scoring.data import Dataset, Example, Relation


def load_gold(eval_set: EvalSet) -> Dataset:
    examples, names = list(load_examples(eval_set).values()), tuple(eval_set.reference_names)
    return Dataset(eval_set.slug, eval_set.task.kind, examples, reference_names=names, report=eval_set.report)


def pack(gold: Dataset) -> bytes:
    """Compressed JSON lines: one about the set, and then one for each example."""
    rows = (
        [item.references, item.group, item.document, item.facts, [relation.to_json() for relation in item.relations]]
        for item in gold.examples
    )
    buffer = BytesIO()
    with gzip.open(buffer, "wt", compresslevel=1, encoding="ascii") as file:
        file.writelines(f"{json.dumps(row)}\n" for row in chain([[gold.reference_names, gold.report]], rows))
    return buffer.getvalue()


def unpack(packed: bytes, eval_set: EvalSet) -> Dataset:
    with gzip.open(BytesIO(packed)) as file:
        names, report = json.loads(file.readline())
        examples = [
            Example(
                references=tuple(references),
                group=group,
                document=document,
                facts=facts,
                relations=tuple(map(Relation.from_json, relations)),
            )
            for references, group, document, facts, relations in map(json.loads, file)
        ]
    return Dataset(eval_set.slug, eval_set.task.kind, examples, reference_names=tuple(names), report=report)

"""The gold that a session makes when its raters judge examples, not outputs."""

import uuid
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from annotations.rating.protocols.base import Protocol
from annotations.sessions.results.judgements import Judgement
from evalhub.benchmarks import history
from evalhub.benchmarks.loading import load_examples
from evalhub.benchmarks.models import EvalSet, Run
from evalhub.scores.scheduling import start_scoring
from scoring import registry
from scoring.data import JUDGED
from scoring.execution.chunks import chunked
from scoring.metric import Gold


def gold_of(protocol: Protocol, judgements: Iterable[Judgement]) -> dict[int, Any]:
    """The gold of each judged example, in order of position."""
    responses = defaultdict(list)
    for each in judgements:
        responses[each.position].append(each.response)
    return {position: protocol.gold(responses[position]) for position in sorted(responses)}


def values_under(
    protocol: Protocol, gold: Mapping[int, Any], eval_set: EvalSet, runs: Mapping[str, Run]
) -> dict[str, dict[int, float]]:
    """The protocol's measure by system and position, computed against `gold` in place of the set's own."""
    metric = registry.create_metric(protocol.measure)
    values: dict[str, dict[int, float]] = defaultdict(dict)
    for chunk in chunked(gold):
        examples = load_examples(eval_set, chunk)
        judged = Gold([replace(each, facts={**each.facts, JUDGED: gold[at]}) for at, each in examples.items()])
        for system, run in runs.items():
            outputs = {each.position: each.to_output() for each in run.predictions.filter(position__in=chunk)}
            scores = metric.measures[0].sentence_scores(metric.evaluate(judged, list(map(outputs.get, examples))))
            for position, score in zip(examples, scores.tolist(), strict=True):
                if not np.isnan(score):
                    values[system][position] = score
    return dict(values)


def store_gold(*, eval_set: EvalSet, protocol: Protocol, gold: Mapping[int, Any]) -> None:
    """Replace the set's gold from sessions with `gold`, and queue its scores. Call it with the set locked."""
    stored = dict(eval_set.examples.filter(facts__has_key=JUDGED).values_list("position", f"facts__{JUDGED}"))
    changed = [position for position in {*stored, *gold} if stored.get(position) != gold.get(position)]
    if not changed:
        return
    eval_set.revision, eval_set.stamp = eval_set.revision + 1, uuid.uuid4()
    eval_set.metrics = list(dict.fromkeys([*eval_set.metrics, protocol.measure]))
    eval_set.save(update_fields=["revision", "stamp", "metrics"])
    for chunk in chunked(changed):
        for position, facts in list(eval_set.examples.filter(position__in=chunk).values_list("position", "facts")):
            facts.pop(JUDGED, None)
            if position in gold:
                facts[JUDGED] = gold[position]
            eval_set.examples.filter(position=position).update(facts=facts, revision=eval_set.revision)
    text = f"Took the gold of {len(changed):,} examples of {eval_set.name} from its sessions' ratings"
    history.record(eval_set.task, history.Subject.GOLD, text, by=None)
    start_scoring(eval_set=eval_set)

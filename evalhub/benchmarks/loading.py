"""Stored sets and runs, as the plain values that the scoring library takes."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cache, partial

import numpy as np
from django.db.models import Count
from numpy.typing import NDArray

from evalhub.benchmarks.caching import cached
from evalhub.benchmarks.models import EvalSet, Prediction, Run, Score, Tag
from scoring import data
from scoring.evaluation.coverage import Coverage
from scoring.execution.sampling import sample
from scoring.media import Medium
from scoring.metric import Mask
from scoring.natural_order import natural_key
from scoring.stats.units import Resampling
from scoring.text.profiles import SOURCE, Stream
from scoring.text.streams import reference_text


@dataclass(frozen=True)
class TagIndex:
    size: int
    positions: Mapping[str, NDArray[np.uint32]]
    machine: Collection[str] = ()
    # The tags that a manager may delete.
    saved: Collection[str] = ()
    # Those of them that came with the set's files.
    imported: Collection[str] = ()

    @property
    def nbytes(self) -> int:
        return sum(positions.nbytes + 200 for positions in self.positions.values())

    def mask(self, name: str) -> Mask:
        mask = np.zeros(self.size, dtype=bool)
        mask[self.positions[name]] = True
        return mask

    def names_at(self, wanted: Collection[int], *, machine: bool = False) -> dict[int, list[str]]:
        """The tags that people gave, or else the machine's."""
        names: dict[int, list[str]] = {position: [] for position in wanted}
        candidates = np.array(list(names), dtype=np.uint32)
        for name, positions in self.positions.items():
            if (name in self.machine) != machine:
                continue
            found = positions.take(positions.searchsorted(candidates), mode="clip") == candidates
            for position in candidates[found].tolist():
                names[position].append(name)
        return names


def load_tags(eval_set: EvalSet) -> TagIndex:
    def read() -> TagIndex:
        tags = sorted(eval_set.tags.all(), key=lambda tag: (tag.origin == Tag.Origin.MACHINE, natural_key(tag.name)))
        return TagIndex(
            eval_set.size,
            {tag.name: tag.positions for tag in tags if len(tag.positions)},
            machine={tag.name for tag in tags if tag.origin == Tag.Origin.MACHINE},
            saved={tag.name for tag in tags if tag.origin != Tag.Origin.MACHINE},
            imported={tag.name for tag in tags if tag.origin == Tag.Origin.FILE},
        )

    return cached(("tags", eval_set.stamp), read)


def load_resampling(eval_set: EvalSet, asked: str = "") -> Resampling:
    """How the set is resampled: by the unit that a user `asked` for, or else by its default."""

    def read() -> Resampling:
        examples = eval_set.examples.filter(position__lt=eval_set.size).exclude(group="", document="")
        named = examples.order_by("position").values_list("position", "group", "document")
        return Resampling.of(eval_set.size, named.iterator(), asked)

    return cached(("resampling", eval_set.stamp, asked), read)


def load_examples(eval_set: EvalSet, positions: Collection[int] | None = None) -> dict[int, data.Example]:
    """Examples with their present gold, by rising position: all, or a page's worth. Tags come from `load_tags`."""
    # A log may have grown since `eval_set` was read.
    only: dict[str, object] = {"position__lt": eval_set.size} if positions is None else {"position__in": positions}
    relations = defaultdict(list)
    for relation in eval_set.relations.filter(current=True, **only).iterator():
        relations[relation.position].append(relation.to_relation())
    rows = eval_set.examples.filter(**only).order_by("position")
    columns = rows.values_list("position", "sources", "references", "group", "document", "facts", "media")
    return {
        position: data.Example(
            sources=tuple(sources),
            references=tuple(references),
            group=group,
            document=document,
            facts=facts,
            relations=tuple(relations.get(position, ())),
            media=tuple(Medium(**medium) for medium in media),
        )
        for position, sources, references, group, document, facts, media in columns.iterator()
    }


def load_sample(eval_set: EvalSet) -> list[data.Example]:
    """The references of the examples that stand for the set."""
    rows = eval_set.examples.filter(position__in=sample(range(eval_set.size))).order_by("position")
    return [data.Example(references=tuple(own)) for own in rows.values_list("references", flat=True)]


def load_column(eval_set: EvalSet, stream: Stream) -> list[str | None]:
    """One source or one reference of every example."""
    examples = eval_set.examples.filter(position__lt=eval_set.size).order_by("position")
    if stream.role == SOURCE:
        place = eval_set.source_names.index(stream.name)
        sources = examples.values_list("sources", flat=True).iterator()
        return [texts[place] if place < len(texts) else None for texts in sources]
    place = eval_set.reference_names.index(stream.name)
    return [reference_text(texts, place) for texts in examples.values_list("references", flat=True).iterator()]


def load_answered(eval_set: EvalSet, run: Run) -> Mask:
    """The examples that a run has an output for."""
    return load_all_answered(eval_set, {"": run})[""]


def load_all_answered(eval_set: EvalSet, runs: Mapping[str, Run]) -> dict[str, Mask]:
    """`load_answered` for any number of runs, in at most two queries."""
    masks: dict[int, Mask] = {}
    unread = {run.pk for run in runs.values()}

    def read(run: Run) -> Mask:
        if not masks:
            predictions = Prediction.objects.filter(position__lt=eval_set.size)
            counts = dict(predictions.filter(run__in=unread).values_list("run").annotate(Count("position")))
            masks.update({pk: np.full(eval_set.size, counts.get(pk) == eval_set.size) for pk in unread})
            with_gaps = [pk for pk, count in counts.items() if count < eval_set.size]
            for pk, position in predictions.filter(run__in=with_gaps).values_list("run", "position").iterator():
                masks[pk][position] = True
        return masks[run.pk]

    found = {}
    for name, run in runs.items():
        found[name] = cached(("answered", eval_set.stamp, run.pk, run.digest), partial(read, run))
        unread.discard(run.pk)
    return found


def load_coverage(eval_set: EvalSet, runs: Mapping[str, Run], scores: Iterable[Score]) -> Coverage:
    """The outputs of a run are not looked at if one of `scores` shows that it covers the whole set."""
    whole = {score.run_id for score in scores if score.covered == eval_set.size}
    in_doubt = {name: run for name, run in runs.items() if run.pk not in whole}
    answered = cache(partial(load_all_answered, eval_set, in_doubt))
    return Coverage.of(eval_set.task.kind, in_doubt, lambda name: answered()[name])


def load_outputs(run: Run) -> list[data.Output | None]:
    outputs: list[data.Output | None] = [None] * run.eval_set.size
    predictions = run.predictions.filter(position__lt=len(outputs))
    for position, text, structure in predictions.values_list("position", "text", "data").iterator():
        outputs[position] = data.Output(text, structure)
    return outputs


def has_fact(eval_set: EvalSet, name: str) -> bool:
    """Whether any of its examples has."""
    return eval_set.examples.filter(facts__has_key=name).exists()

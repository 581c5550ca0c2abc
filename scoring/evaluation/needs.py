"""Which metrics a set can feed. Whether a model can be loaded shows only where the metric runs."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from scoring import registry
from scoring.data import Dataset
from scoring.errors import InputError
from scoring.human.formats.records import RatedDataset
from scoring.metric import Metric, Need

_HOW_TO_ADD = {Need.REFERENCES: "--gold", Need.SOURCES: "--source"}
_IN_WORDS = {Need.SOURCES: "sources", Need.MODEL: "a model"}


def lacks(kind: str, *, has_gold: bool, has_sources: bool) -> set[Need]:
    """`has_gold` is about references and relations. A kind that keeps its gold elsewhere always has it."""
    has = {Need.REFERENCES: has_gold or not registry.get_kind(kind).gold_apart, Need.SOURCES: has_sources}
    return {need for need, is_there in has.items() if not is_there}


def dataset_lacks(dataset: Dataset) -> set[Need]:
    has_gold = any(example.references or example.relations for example in dataset.examples)
    return lacks(dataset.kind, has_gold=has_gold, has_sources=bool(dataset.source_names or dataset.media_names))


def once_stored(kind: str, lacking: set[Need]) -> set[Need]:
    return lacking - {Need.REFERENCES} if registry.get_kind(kind).has_gold_editor else lacking


def can_feed(metric: type[Metric], lacking: Collection[Need]) -> bool:
    return not any(need in metric.needs for need in lacking)


def offered(kind: str, lacking: Collection[Need]) -> dict[str, type[Metric]]:
    return {name: metric for name, metric in registry.metrics(kind).items() if can_feed(metric, lacking)}


def check_fed(names: Iterable[str], kind: str, lacking: Collection[Need], set_name: str) -> None:
    known = _known(names, kind)
    for need in sorted(lacking):
        if unfed := [name for name, metric in known.items() if need in metric.needs]:
            others = ", ".join(offered(kind, lacking))
            instead = f", or choose from: {others}" if others else ", or name no metric"
            verb = "needs" if len(unfed) == 1 else "need"
            cause = f"has no {need}, which {' and '.join(unfed)} {verb}. Add them ({_HOW_TO_ADD[need]}){instead}."
            raise InputError(cause, file=set_name)


def with_fed_metrics(datasets: Sequence[Dataset], lacking: Sequence[Collection[Need]]) -> list[Dataset]:
    """Each set keeps those of its metrics that it can feed. A metric that none of the sets can feed is refused."""
    known = _known(name for dataset in datasets for name in dataset.metrics)
    fed = [
        replace(
            dataset, metrics=tuple(name for name in dataset.metrics if name not in known or can_feed(known[name], own))
        )
        for dataset, own in zip(datasets, lacking, strict=True)
    ]
    used = {name for dataset in fed for name in dataset.metrics}
    for dataset, own in zip(datasets, lacking, strict=True):
        check_fed([name for name in dataset.metrics if name not in used], dataset.kind, own, dataset.name)
    return fed


def _known(names: Iterable[str], kind: str | None = None) -> dict[str, type[Metric]]:
    return {name: metric for name in names if (metric := registry.find_metric(name, kind))}


def is_scorable(dataset: Dataset) -> bool:
    """Whether a metric, ratings or outside scores would give its systems a score."""
    has_scores = isinstance(dataset, RatedDataset) or any(system.scores for system in dataset.systems)
    return has_scores or bool(dataset.metrics) or Need.REFERENCES not in dataset_lacks(dataset)


def check_scorable(dataset: Dataset) -> None:
    check_fed(dataset.metrics, dataset.kind, dataset_lacks(dataset), dataset.name)
    if not is_scorable(dataset):
        raise InputError(f"has no gold to score against. {how_to_score(dataset)}", file=dataset.name)


def how_to_score(dataset: Dataset) -> str:
    """For a set that is not scorable."""
    others = ", ".join(offered(dataset.kind, dataset_lacks(dataset)))
    advice = [
        "Add references (--gold) or scores from elsewhere (--scores).",
        *([f"Or name a metric that needs none, such as {others} (--metrics)."] if others else []),
        "To read the outputs or have people rate them, store the set with `evalhub import`.",
    ]
    return " ".join(advice)


def in_words(metric: type[Metric]) -> str:
    """As in "needs a model". References are named only where they are not needed, since most metrics need them."""
    more = [_IN_WORDS[Need(need)] for need in metric.needs if need != Need.REFERENCES]
    if not more:
        return "needs no references"
    return f"needs {' and '.join(more)}{'' if Need.REFERENCES in metric.needs else '; references are optional'}"

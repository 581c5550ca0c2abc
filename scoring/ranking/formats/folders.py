"""Finds ranking sets in a tree by what the files hold, whatever their folders are called."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from scoring.data import Dataset
from scoring.errors import InputError
from scoring.formats.config import CONFIG_NAMES, configure
from scoring.formats.files import InputFile, Tree
from scoring.formats.inputs import ReadOptions, SetFiles
from scoring.formats.layouts import files_below
from scoring.formats.reading import by_name
from scoring.media import content_type
from scoring.ranking.formats import trec, visdial
from scoring.ranking.formats.reading import read_set
from scoring.ranking.formats.visdial import DENSE, DIALOGS, SUBMISSION

QRELS, RUN = "qrels", "run"
_GOLD_OF = {DENSE: DIALOGS, SUBMISSION: DIALOGS, RUN: QRELS}
_QUERIES = ("queries.tsv", "topics.tsv")


def sort_files(tree: Tree, encoding: str = "") -> dict[PurePosixPath, str]:
    """What each of this kind's files is. None is, in a tree without gold for it."""
    sorts = {
        path: sort
        for path, file in tree.files.items()
        if (
            sort := visdial.sort_of(file, encoding) if file.suffix == ".json" else QRELS * trec.is_qrels(file, encoding)
        )
    }
    if QRELS in sorts.values():
        others = (path for path in tree.files if path not in sorts and not content_type(path.name))
        sorts |= {path: RUN for path in others if trec.is_run(tree.files[path], encoding)}
    present = set(sorts.values())
    return {path: sort for path, sort in sorts.items() if _GOLD_OF.get(sort, sort) in present}


def find_sets(tree: Tree, options: ReadOptions) -> list[Dataset]:
    sorts = sort_files(tree, options.encoding)
    members: dict[tuple[PurePosixPath, str], list[PurePosixPath]] = defaultdict(list)
    for path, sort in sorts.items():
        if sort in _GOLD_OF:
            golds = [other for other in sorts if sorts[other] == _GOLD_OF[sort]]
            members[_gold_of(path, golds, tree, options.encoding), DENSE if sort == DENSE else RUN].append(path)
    named = by_name([tree.files[path] for path, sort in sorts.items() if sort not in _GOLD_OF])
    paths = {file: path for path, file in tree.files.items() if path in sorts}
    datasets = []
    for name, gold in named.items():
        path = paths[gold]
        dense, systems = ([tree.files[each] for each in members[path, role]] for role in (DENSE, RUN))
        beside = [path.with_name(each) for each in (f"{path.stem}.queries.tsv", *_QUERIES)] * (sorts[path] == QRELS)
        queries = by_name([tree.files[each] for each in beside if each in tree.files][:1])
        files = SetFiles(name, {name: gold}, by_name(systems), queries, {}, files_below(tree, path.parent), dense=dense)
        # Only a subset is something that a file cannot say of itself.
        stated = options.pred_format * (sorts[path] == DIALOGS and options.pred_format == visdial.SUBSET_FORMAT)
        dataset = read_set(files, replace(options, gold_format="", pred_format=stated))
        dataset.warnings += [
            f"{file.name}: not read, because it holds neither VisDial ranks or scores nor a TREC run."
            for file in _strays(tree, sorts, path, members[path, RUN])
        ]
        config = next((tree.files[each] for each in map(path.with_name, CONFIG_NAMES) if each in tree.files), None)
        datasets.append(configure(dataset, config) if config else dataset)
    return datasets


def _strays(
    tree: Tree, known: Collection[PurePosixPath], gold: PurePosixPath, systems: Sequence[PurePosixPath]
) -> list[InputFile]:
    """What was likely meant as a system: it lies in a folder of systems, or is a JSON list near the gold."""
    folders = {path.parent for path in systems} - {gold.parent}
    return [
        file
        for path, file in tree.files.items()
        if path not in known and path.is_relative_to(gold.parent)
        if path.parent in folders or (gold.suffix == file.suffix == ".json" and file.head().lstrip().startswith("["))
    ]


def _gold_of(path: PurePosixPath, golds: Sequence[PurePosixPath], tree: Tree, encoding: str) -> PurePosixPath:
    """The nearest in the tree; among equals its namesake, or else the one that shares most ids with it."""

    def nearness(gold: PurePosixPath) -> tuple[int, bool]:
        return len(set(gold.parents) & set(path.parents)), gold.stem == path.stem

    def ids(of: PurePosixPath) -> set[str]:
        file = tree.files[of]
        if file.suffix == ".json":
            return set(re.findall(r'"image_id"\s*:\s*"?([0-9]+)', file.text(encoding)))
        return trec.query_ids(file, encoding)

    nearest = max(map(nearness, golds))
    rivals = [gold for gold in golds if nearness(gold) == nearest]
    if len(rivals) > 1:
        own = ids(path)
        shared = {gold: len(own & ids(gold)) for gold in rivals}
        rivals = [gold for gold in rivals if shared[gold] == max(shared.values())]
    if len(rivals) > 1:
        cause = f"could belong to {rivals[0]} or to {rivals[1]}. Give each set a folder, or name its files with --gold."
        raise InputError(cause, file=tree.files[path].name)
    return rivals[0]

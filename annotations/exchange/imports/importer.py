"""Lets the upload page, REST and the command import files of ratings."""

from annotations.exchange.imports import joining, writing
from annotations.exchange.imports.rated_files import RatedFile, sessions_in
from evalhub.benchmarks.models import Task
from evalhub.importing.rating_files import DatasetWithRatings, RatingsImporter
from scoring.formats.inputs import ReadOptions
from scoring.human.formats.records import RatedDataset


def _with_sessions(dataset: RatedDataset, options: ReadOptions, task: Task | None) -> DatasetWithRatings:
    if task and (eval_set := joining.joins(dataset, task, options)):
        return joining.join_file(dataset, eval_set, options)
    if not dataset.reference_names:
        dataset.warnings.append(
            f"{dataset.file} has no references. For automatic metrics, make a system the reference (--reference)."
        )
    sessions = sessions_in(dataset.rated, dataset.file)
    return RatedFile(sessions, options, chose_reference=bool(options.reference)).joined_to(dataset)


IMPORTER = RatingsImporter(with_sessions=_with_sessions, read_exports=joining.read_exports, discard=writing.discard)

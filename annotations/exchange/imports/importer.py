"""Lets the upload page, REST and the command import files of ratings."""

from dataclasses import replace

from annotations.exchange.imports import joining, writing
from annotations.exchange.imports.esa_sessions import ESA_SESSION, EsaWave
from annotations.exchange.imports.rated_files import RatedFile, RatingsBesideSet, sessions_in
from evalhub.benchmarks.models import Task
from evalhub.importing.rating_files import DatasetWithRatings, RatingsImporter
from scoring.formats.inputs import ReadOptions
from scoring.human.formats.records import RatedDataset
from scoring.human.joining.esa_scores import AppraisedDataset


def _with_sessions(dataset: RatedDataset, options: ReadOptions, task: Task | None) -> DatasetWithRatings:
    if task and (eval_set := joining.joins(dataset, task, options)):
        return joining.join_file(dataset, eval_set, options)
    if not dataset.reference_names:
        dataset.warnings.append(
            f"{dataset.file} has no references. For automatic metrics, make a system the reference (--reference)."
        )
    sessions = sessions_in(dataset.rated, dataset.file)
    return RatedFile(sessions, options, chose_reference=bool(options.reference)).joined_to(dataset)


def _with_esa_session(dataset: AppraisedDataset) -> DatasetWithRatings:
    wave = replace(EsaWave.of(dataset.rated, ESA_SESSION, dataset.file), beside_outputs=True)
    return RatingsBesideSet([wave]).joined_to(dataset.without_esa)


IMPORTER = RatingsImporter(
    with_sessions=_with_sessions,
    with_esa_session=_with_esa_session,
    read_exports=joining.read_exports,
    discard=writing.discard,
)

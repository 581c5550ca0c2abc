"""The functions for files and lists. The arguments after `*` are not VizSeq's.

A data argument is a path, a list of paths, a list of strings, a list of such lists, or a dict from names to paths or
lists. `lang` is the language of the outputs, `tokenize` one of sacreBLEU's tokenisers, `encoding` that of the files.
"""

import warnings
from typing import TYPE_CHECKING

from evalhub.notebook import drawing
from evalhub.notebook.arguments import Data, FilePath
from evalhub.notebook.datasets import load
from evalhub.notebook.examples import VizSeqSortingType, draw_examples
from evalhub.notebook.scorers import get_scorer_ids
from evalhub.notebook.scores import draw_scores
from evalhub.notebook.scoresheet import MetricNames
from evalhub.notebook.statistics import draw_ngrams, draw_statistics
from scoring.formats.inputs import ReadOptions

if TYPE_CHECKING:
    from IPython.display import HTML


def view_examples(
    sources: Data,
    references: Data,
    hypothesis: Data = None,
    metrics: MetricNames = None,
    query: str = "",
    page_sz: int = 10,
    page_no: int = 1,
    sorting: VizSeqSortingType | int = VizSeqSortingType.original,
    need_g_translate: bool = False,
    disable_alignment: bool = False,
    *,
    lang: str = "",
    tokenize: str = "",
    encoding: str = "",
) -> "HTML":
    """A page of outputs side by side, with sentence scores. `query` is a case-sensitive part of a source."""
    options = ReadOptions(encoding, lang=lang, tokenize=tokenize)
    dataset = load(options, required=(), sources=sources, references=references, hypothesis=hypothesis)
    return draw_examples(dataset, metrics, query, page_sz, page_no, sorting, need_g_translate, disable_alignment)


def view_scores(
    references: Data,
    hypothesis: Data,
    metrics: MetricNames,
    tags: Data = None,
    *,
    charts: bool = False,
    common: bool = False,
    lang: str = "",
    tokenize: str = "",
    encoding: str = "",
) -> "HTML":
    """Scores with intervals, of the whole set and of each tag. `charts` adds them as charts, with sentence scores.

    `common` keeps to the examples that all systems cover, on which partial runs are ranked too.
    """
    options = ReadOptions(encoding, lang=lang, tokenize=tokenize)
    dataset = load(
        options, required=("references", "hypothesis"), references=references, hypothesis=hypothesis, tags=tags
    )
    return draw_scores(dataset, metrics, charts, common)


def view_stats(
    sources: Data, references: Data, tags: Data = None, *, lang: str = "", tokenize: str = "", encoding: str = ""
) -> None:
    """Display counts, and charts of lengths, token frequencies and tags."""
    options = ReadOptions(encoding, lang=lang, tokenize=tokenize)
    drawing.show(draw_statistics(load(options, required=(), sources=sources, references=references, tags=tags)))


def view_n_grams(
    data: Data, k: int = 64, *, lowercase: bool = True, lang: str = "", tokenize: str = "", encoding: str = ""
) -> "HTML":
    """The `k` most frequent 1- to 4-grams of all the texts together."""
    options = ReadOptions(encoding, lang=lang, tokenize=tokenize)
    return draw_ngrams(load(options, required=("data",), data=data), k, lowercase)


def available_scorers() -> None:
    """Print the names that `metrics` takes."""
    print(f"Available scorers: {', '.join(get_scorer_ids())}")


def set_google_credential_path(path: FilePath) -> None:
    """Keeps VizSeq's scripts running. The file is not read, because nothing is sent to Google without a click."""
    warnings.warn("No credentials are needed: need_g_translate=True links to Google Translate.", stacklevel=2)

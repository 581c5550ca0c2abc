"""Metrics, file formats and statistics, as a library that needs neither Django nor a database."""

from scoring.api import Result, evaluate, score
from scoring.errors import InputError
from scoring.plugins.registering import register_scorer
from scoring.plugins.scorer import VizSeqScore, VizSeqScorer
from scoring.version import __version__

__all__ = ["InputError", "Result", "VizSeqScore", "VizSeqScorer", "__version__", "evaluate", "register_scorer", "score"]

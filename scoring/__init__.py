"""Metrics, file formats and statistics, as a library that needs neither Django nor a database."""

from scoring.api import Result, score
from scoring.errors import InputError
from scoring.plugins.registering import register_scorer
from scoring.plugins.scorer import VizSeqScore, VizSeqScorer
from scoring.version import __version__

__all__ = ["InputError", "Result", "VizSeqScore", "VizSeqScorer", "__version__", "register_scorer", "score"]

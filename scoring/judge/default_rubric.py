"""Chooses a rubric where nobody named one. Only the set decides, so all its systems get the same."""

from scoring.data import CHOICES
from scoring.formats.messages import TURNS
from scoring.judge.rubrics import ANSWER, GENERAL, TRANSLATION, Rubric
from scoring.metric import Gold

_SAMPLE = 200
# A translation has about as many bytes as its source, in any script. A summary or an answer seldom has.
_LENGTH_RATIO = 4


def default_rubric(gold: Gold, lang: str) -> Rubric:
    """Where the task is not plain, the judge is left to work it out."""
    from scoring.text.languages import main_language

    sample = gold.examples[:_SAMPLE]
    if any(CHOICES in example.facts or TURNS in example.facts for example in sample):
        return ANSWER
    sources = [example.sources[0] for example in sample if example.sources]
    references = [example.usable_references[0] for example in sample]
    source_size, reference_size = (len("".join(texts).encode(errors="replace")) for texts in (sources, references))
    if not source_size or (reference_size and not 1 / _LENGTH_RATIO < reference_size / source_size < _LENGTH_RATIO):
        return GENERAL
    origin = main_language(sources)
    target = main_language(references) or lang.lower().replace("_", "-").partition("-")[0]
    # The identifier's codes have two letters, so a longer one may be the same language.
    return TRANSLATION if len(origin) == len(target) == 2 and origin != target else GENERAL

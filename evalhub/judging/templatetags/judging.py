from django import template

from evalhub.analysis.results import Results
from evalhub.judging import plans
from scoring.judge.metrics.judge import Judge

register = template.Library()
register.filter(plans.can_be_judged)


@register.filter
def unjudged(results: Results) -> list[str]:
    """The systems that lack the judge's score, and are not about to get it."""
    if (measure := results.measures.get(Judge.name)) is None:
        return []
    return [system for system in results.runs if results.state(system, measure) == "unasked"]


@register.filter
def why_judge_stopped(results: Results) -> str:
    return next((job.reason for (_, metric), job in results.failures.items() if metric == Judge.name), "")

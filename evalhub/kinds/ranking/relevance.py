from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean
from typing import Any

from annotations.models import AnnotationSession, Assignment
from annotations.rating.protocols.base import Option, Protocol, Response
from evalhub.benchmarks.loading import load_examples
from evalhub.benchmarks.models import EvalSet
from scoring.data import Example
from scoring.errors import InputError
from scoring.human.ratings import Item, Rating
from scoring.ranking.questions import CANDIDATES, candidates, count_candidates


class Relevance(Protocol):
    """`ticks` has a 1 for each acceptable candidate and a 0 for each other, in the order of the set's file."""

    name = "relevance"
    label = "Relevance of candidates"
    summary = "Raters tick every acceptable answer. The share who accept one becomes its relevance, and NDCG follows."
    instructions = "Tick every answer that would be right, given the image, the caption and the dialog so far."
    options = (Option("reference", "Show the true answer", False, "It helps where the set has no images."),)
    fields = ("ticks",)
    rates_outputs = False
    partial = "kinds/ranking/relevance_form.html"
    item_partial = "kinds/ranking/relevance_item.html"
    part_label = "each candidate's tick"
    measure = "ndcg"
    measure_label = "NDCG"
    decimals = 2

    def suits(self, eval_set: EvalSet) -> bool:
        return eval_set.examples.filter(position=0, facts__has_key=CANDIDATES).exists()

    def takes_spans(self, session: AnnotationSession) -> bool:
        return False

    def drawing(self, example: Example) -> Any:
        """Candidates in alphabetical order, which puts similar answers together and favours no system."""
        return sorted(enumerate(candidates(example)), key=lambda pair: pair[1].casefold())

    def item_json(self, example: Example) -> dict[str, Any]:
        return {"candidates": candidates(example), **{name: example.facts[name] for name in ("caption", "history")}}

    def check_response(self, session: AnnotationSession, assignment: Assignment, response: object) -> Response:
        checked = super().check_response(session, assignment, response)
        (example,) = load_examples(session.eval_set, [assignment.position]).values()
        ticks, count = checked["ticks"], count_candidates(example)
        if (
            not isinstance(ticks, list)
            or len(ticks) != count
            or any(type(t) is not int or t not in (0, 1) for t in ticks)
        ):
            raise InputError(f"'ticks' is a list with a 0 or a 1 for each of the {count} candidates.")
        return checked

    def parts(self, rating: Rating, response: Response) -> list[Rating]:
        return [
            replace(rating, item=Item(str(index), rating.item.example), score=tick)
            for index, tick in enumerate(response["ticks"])
        ]

    def gold(self, responses: Sequence[Response]) -> list[float]:
        return [fmean(ticks) for ticks in zip(*(response["ticks"] for response in responses), strict=True)]

    def describe(self, response: Response) -> str:
        return f"{sum(response['ticks'])} accepted"

"""The Judge page's twins in REST."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import status
from rest_framework.request import Request
from rest_framework.response import Response

from evalhub.accounts.roles import Right
from evalhub.api.conflicts import Conflict
from evalhub.api.validation import validated
from evalhub.api.views.base import View
from evalhub.benchmarks.models import EvalSet
from evalhub.judging import plans, serializers, services
from evalhub.judging.consents import CHANGED_TERMS, Terms
from evalhub.judging.overview import Overview
from evalhub.judging.plans import Plan, Scope
from scoring.judge.questions import Cost


def agreed_budget(terms: Terms, given: dict[str, Any]) -> Cost:
    """For REST what `ConsentForm` is for a page. 409 if the caller saw other terms."""
    if given["terms"] != terms.fingerprint:
        raise Conflict(CHANGED_TERMS)
    default = terms.default_budget
    return Cost(given.get("max_requests", default.requests), given.get("max_tokens", default.tokens))


def _plan(eval_set: EvalSet, given: dict[str, Any]) -> Plan:
    choices = {name: given[name] for name in ("rubric", "references", "systems") if name in given}
    return plans.make_plan(eval_set, Scope(given["scope"]), **choices)


@extend_schema(tags=["judge"])
class Judging(View):
    serializer_class = serializers.JudgeStateSerializer

    def get(self, request: Request, **slugs: str) -> Response:
        """What the judge has scored, failed on and cost, and its last trial. For managers."""
        return Response(self.serializer_class(Overview(self.get_set(Right.MANAGE))).data)

    @extend_schema(request=serializers.JudgeRequestSerializer, responses={202: serializer_class})
    def post(self, request: Request, **slugs: str) -> Response:
        """Ask the judge, on the `terms` of an estimate. 409 if they are no longer the same. For managers."""
        eval_set = self.get_set(Right.MANAGE)
        given = validated(serializers.JudgeRequestSerializer, request.data).validated_data
        plan = _plan(eval_set, given)
        budget = agreed_budget(plan.terms, given)
        services.ask(plan=plan, budget=budget, user=self.user, new_runs=given.get("new_runs"))
        eval_set.refresh_from_db()
        return Response(self.serializer_class(Overview(eval_set)).data, status.HTTP_202_ACCEPTED)

    def delete(self, request: Request, **slugs: str) -> Response:
        """Stop the judge, also for new runs. Scores and replies are kept. For managers."""
        services.withdraw(eval_set=self.get_set(Right.MANAGE), user=self.user)
        return Response(status=status.HTTP_204_NO_CONTENT)


@extend_schema(tags=["judge"])
class Estimate(View):
    serializer_class = serializers.JudgeEstimateSerializer

    @extend_schema(request=serializers.JudgeChoiceSerializer)
    def post(self, request: Request, **slugs: str) -> Response:
        """Where a request would send which texts, and what it would cost. Nothing is sent. For managers."""
        eval_set = self.get_set(Right.MANAGE)
        given = validated(serializers.JudgeChoiceSerializer, request.data).validated_data
        return Response(self.serializer_class(_plan(eval_set, given)).data)

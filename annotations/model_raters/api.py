"""A model as a session's rater, over REST."""

from dataclasses import asdict
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.model_raters import overview, services
from annotations.sessions.access import get_session
from evalhub.api.validation import validated
from evalhub.api.views.base import View
from evalhub.judging.api import agreed_budget
from evalhub.judging.forms import LARGEST_BUDGET
from scoring.errors import InputError


class ModelChoiceSerializer(serializers.Serializer):
    send_hidden_references = serializers.BooleanField(
        default=False, help_text="It matters only where the set hides references that the session's raters see."
    )
    retry_failed = serializers.BooleanField(default=False, help_text="Pay again for replies that could not be used.")


class ModelRequestSerializer(ModelChoiceSerializer):
    terms = serializers.CharField(help_text="As the `proposal` for the same choices gave it.")
    max_requests = serializers.IntegerField(min_value=0, max_value=LARGEST_BUDGET, required=False)
    max_tokens = serializers.IntegerField(min_value=0, max_value=LARGEST_BUDGET, required=False)


class ModelChangeSerializer(serializers.Serializer):
    model = serializers.CharField(trim_whitespace=False)
    on_leaderboard = serializers.BooleanField(help_text="Whether its score has a column, when the session's has one.")


class ModelRatingSerializer(serializers.Serializer):
    models = serializers.DictField(help_text="By name: `rated` and `unrated` items, `causes` and `on_leaderboard`.")
    job = serializers.DictField(allow_null=True, help_text="The latest: its `id`, `state`, `progress` and `reason`.")
    proposal = serializers.DictField(
        allow_null=True, help_text="The `host`, `model`, `texts`, `estimate`, default `budget` and `terms`."
    )
    unavailable = serializers.CharField(allow_blank=True, help_text="Why there is no proposal.")


@extend_schema(tags=["sessions"])
class ModelRating(View):
    serializer_class = ModelRatingSerializer

    @extend_schema(parameters=[ModelChoiceSerializer])
    def get(self, request: Request, id: int) -> Response:
        """What models have rated, and the terms on which the server's model would rate the rest. Sends nothing."""
        session = get_session(request.user, id, manage=True)
        given = validated(ModelChoiceSerializer, request.query_params).validated_data
        return Response(_describe(services.Proposal(session, given["send_hidden_references"], given["retry_failed"])))

    @extend_schema(request=ModelRequestSerializer, responses={202: ModelRatingSerializer})
    def post(self, request: Request, id: int) -> Response:
        """Have the server's model rate what it has not rated yet. 409: the terms have changed."""
        session = get_session(request.user, id, manage=True)
        given = validated(ModelRequestSerializer, request.data).validated_data
        proposal = services.Proposal(session, given["send_hidden_references"], given["retry_failed"])
        budget = agreed_budget(proposal.terms, given)
        services.start_rating(proposal=proposal, budget=budget, user=self.user)
        return Response(_describe(proposal), status.HTTP_202_ACCEPTED)

    @extend_schema(request=ModelChangeSerializer)
    def patch(self, request: Request, id: int) -> Response:
        """Take a model's score off the leaderboard, or put it back. Its ratings stay."""
        session = get_session(request.user, id, manage=True)
        given = validated(ModelChangeSerializer, request.data).validated_data
        services.set_on_leaderboard(
            session=session, model=given["model"], shown=given["on_leaderboard"], user=self.user
        )
        return Response(_describe(services.Proposal(session)))

    def delete(self, request: Request, id: int) -> Response:
        """Stop the model. What it has rated stays."""
        services.stop_rating(session=get_session(request.user, id, manage=True), user=self.user)
        return Response(status=status.HTTP_204_NO_CONTENT)


def _describe(proposal: services.Proposal) -> dict[str, Any]:
    job = services.latest_job(proposal.session)
    described = {
        "models": {each.name: asdict(each) for each in overview.models(proposal.session)},
        "job": job and {name: getattr(job, name) for name in ("id", "state", "progress", "reason")},
    }
    try:
        terms = proposal.terms
    except InputError as error:
        return {**described, "proposal": None, "unavailable": str(error)}
    shown = {
        "host": terms.endpoint.host,
        "model": terms.endpoint.model,
        "texts": terms.texts,
        "systems_left_out": proposal.left_out,
        "estimate": asdict(terms.estimate),
        "budget": asdict(terms.default_budget),
        "terms": terms.fingerprint,
    }
    return {**described, "proposal": shown, "unavailable": ""}

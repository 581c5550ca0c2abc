"""Sessions and their queue over REST."""

from dataclasses import asdict
from typing import Any

from django.db import transaction
from drf_spectacular.utils import extend_schema
from rest_framework import status
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import Serializer

from annotations.models import AnnotationSession, Assignment
from annotations.models.raters import full_name
from annotations.rating.drafts import submit_draft
from annotations.rating.protocols.base import SHOW_REFERENCE
from annotations.rating.protocols.registry import protocol_of
from annotations.sessions import (
    attention_checks,
    documents,
    invitations,
    overview,
    queue,
    samples,
    serializers,
    services,
    team,
)
from annotations.sessions.access import get_session, leads, own_assignment, sessions_for, shown_example
from evalhub.accounts.roles import Right
from evalhub.accounts.services import get_user
from evalhub.api.validation import validated
from evalhub.api.views.base import View
from evalhub.benchmarks import access
from evalhub.benchmarks.media import media_urls
from evalhub.presentation.choices import choices_json
from evalhub.presentation.sources import shown_media, sources_json
from scoring.errors import InputError
from scoring.natural_order import in_natural_order


@extend_schema(tags=["sessions"])
class SessionView(View):
    serializer_class: Any = serializers.SessionSerializer

    def led(self) -> AnnotationSession:
        return get_session(self.user, self.kwargs["id"], manage=True)

    def given(self, serializer: type[Serializer]) -> dict[str, Any]:
        data = dict(validated(serializer, self.request.data).validated_data)
        if "annotators" in data:
            data["annotators"] = [get_user(name) for name in data["annotators"]]
        return data

    def describe(self, session: AnnotationSession) -> dict[str, Any]:
        plain = ("id", "name", "state", "protocol", "options", "guidelines", "blind", "whole_documents")
        return {
            **{name: getattr(session, name) for name in plain},
            "taxonomy": session.taxonomy.slug,
            "progress": serializers.OwnProgressSerializer(queue.progress(session, self.user)).data,
            **(self._for_lead(session) if leads(self.user, session) else {}),
        }

    def _for_lead(self, session: AnnotationSession) -> dict[str, Any]:
        return {
            **{name: getattr(session, name) for name in ("overlap", "suggestions", "check_share", "sampled_at")},
            "suggested_by": session.suggested_by,
            "task": session.eval_set.task.slug,
            "set": session.eval_set.slug,
            "systems": in_natural_order(session.runs.values_list("system__name", flat=True)),
            "annotators": sorted(session.participants.values_list(full_name("rater__"), flat=True)),
            "examples": len(session.positions),
            "documents": documents.count(session) if session.whole_documents else None,
            "first_segments": session.first_segments,
            "slice": session.slice_query,
            "seed": session.sample_seed,
            "sampled_from": int(samples.frame_of(session).sum()),
            "invitation": invitations.link(self.request, session),
            "ratings": asdict(overview.totals(session)),
            "warnings": overview.warnings(session),
        }


class Sessions(SessionView):
    @extend_schema(operation_id="sessions_list", responses=serializers.SessionSerializer(many=True))
    def get(self, request: Request) -> Response:
        """The sessions that you rate in or lead, newest first."""
        page = self.paginate_queryset(sessions_for(self.user).order_by("-pk")) or []
        return self.get_paginated_response([self.describe(session) for session in page])

    @extend_schema(request=serializers.NewSessionSerializer, responses={201: serializers.SessionSerializer})
    def post(self, request: Request) -> Response:
        """Start a session on a set that you manage. Read the answer's `warnings`."""
        data = dict(validated(serializers.NewSessionSerializer, request.data).validated_data)
        eval_set = access.get_set(self.user, data.pop("task"), data.pop("set"), Right.MANAGE)
        data |= {"slice_query": data.pop("slice", ""), "annotators": [*map(get_user, data.get("annotators", []))]}
        session = services.create_session(eval_set=eval_set, creator=self.user, **data)
        return Response(self.describe(session), status.HTTP_201_CREATED)


class SessionDetail(SessionView):
    def get(self, request: Request, id: int) -> Response:
        """One session, with its progress."""
        return Response(self.describe(get_session(self.user, id, manage=False)))

    @extend_schema(request=serializers.SessionChangeSerializer)
    def patch(self, request: Request, id: int) -> Response:
        """Pause, resume or close a session, or change its name, its guidelines or the models that suggest errors."""
        session, data = self.led(), self.given(serializers.SessionChangeSerializer)
        state = data.pop("state", None)
        with transaction.atomic():
            services.describe(session=session, **data)
            if state:
                services.set_state(session=session, state=state, by=self.user)
        return Response(self.describe(session))


class Extension(SessionView):
    @extend_schema(request=serializers.ExtensionSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Add examples or documents, systems, raters per item or people."""
        session = self.led()
        services.extend(session=session, by=self.user, **self.given(serializers.ExtensionSerializer))
        return Response(self.describe(session))


class Invitation(SessionView):
    @extend_schema(request=None)
    def post(self, request: Request, id: int) -> Response:
        """Make a new invitation link. The earlier one stops working."""
        invitations.renew(session=(session := self.led()), by=self.user)
        return Response(self.describe(session))

    def delete(self, request: Request, id: int) -> Response:
        """Switch the invitation link off."""
        invitations.switch_off(session=self.led(), by=self.user)
        return Response(status=status.HTTP_204_NO_CONTENT)


class People(SessionView):
    serializer_class = serializers.PersonSerializer

    @extend_schema(responses=serializer_class(many=True))
    def get(self, request: Request, id: int) -> Response:
        """Progress, time and attention checks per person."""
        people: Any = overview.people(self.led())
        return self.paged(people)


class PersonDetail(SessionView):
    serializer_class = serializers.PersonSerializer

    def patch(self, request: Request, id: int, name: str) -> Response:
        """Exclude a rater, or include them again."""
        session = self.led()
        participant = team.get_participant(session, name)
        team.set_excluded(participant=participant, by=self.user, **self.given(self.serializer_class))
        return Response(self.get_serializer(overview.person(participant)).data)

    def delete(self, request: Request, id: int, name: str) -> Response:
        """Stop rating in a session that you lead. Your ratings count, and its results open to you."""
        session = self.led()
        if team.get_participant(session, name).rater.user_id != self.user.pk:
            raise InputError("You can only stop your own rating. Exclude another rater, or reassign their work.")
        team.stop_rating(session=session, lead=self.user)
        return Response(status=status.HTTP_204_NO_CONTENT)


class Reassignment(SessionView):
    serializer_class = serializers.ReassignmentSerializer

    def post(self, request: Request, id: int, name: str) -> Response:
        """Give a person's unfinished work to another, or back to the queue."""
        session, to = self.led(), self.given(self.serializer_class).get("to")
        taker = team.get_participant(session, to) if to else None
        moved = team.reassign(participant=team.get_participant(session, name), to=taker)
        return Response(self.get_serializer(moved).data)


class Next(SessionView):
    @extend_schema(request=None, responses={200: serializers.NextItemSerializer, 204: None})
    def post(self, request: Request, id: int) -> Response:
        """Your open assignment, the same until you submit it. 204: none is left for you; 409: the session is paused."""
        session = get_session(self.user, id, manage=False)
        if session.state == AnnotationSession.State.PAUSED:
            raise queue.NotOpen("This session is paused.")
        claimed = queue.claim(session=session, user=self.user, ahead=0)
        return Response(_item(session, claimed[0])) if claimed else Response(status=status.HTTP_204_NO_CONTENT)


def _item(session: AnnotationSession, assignment: Assignment) -> dict[str, Any]:
    protocol = protocol_of(session)
    outputs = assignment.outputs.select_related("prediction") if protocol.rates_outputs else []
    predictions = [output.prediction for output in outputs]
    texts = [attention_checks.shown_text(assignment, prediction) for prediction in predictions]
    eval_set, position = session.eval_set, assignment.position
    example = shown_example(assignment)
    media = shown_media(eval_set.media_names, example.media, media_urls(eval_set, position), example.facts)
    return {
        "id": assignment.pk,
        "text": next(iter(texts), ""),
        "texts": texts,
        **sources_json(example.sources, media),
        **choices_json(example.facts),
        **protocol.item_json(example),
        "references": example.references if SHOW_REFERENCE.of(session) else [],
        **({} if session.blind else {"systems": [prediction.run.system.name for prediction in predictions]}),
        **({"document": _place_in_document(assignment, example.document)} if session.whole_documents else {}),
    }


def _place_in_document(assignment: Assignment, name: str) -> dict[str, Any]:
    segments = documents.around(assignment.session, assignment.position)
    return {
        "id": assignment.page,
        "name": name,
        "segment": segments.index(assignment.position),
        "segments": len(segments),
    }


class Submission(SessionView):
    @extend_schema(request=serializers.SubmissionSerializer, responses=serializers.SubmittedSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Finish an assignment, with or without labels. It can be sent twice. 409: paused or closed."""
        assignment, data = own_assignment(self.user, id), self.given(serializers.SubmissionSerializer)
        body: Any = request.data
        beside = {name: body[name] for name in protocol_of(assignment.session).fields if name in body}
        submit_draft(assignment=assignment, response=data.get("response", beside), seconds=data.get("seconds", 0))
        return Response(serializers.SubmittedSerializer(assignment).data)

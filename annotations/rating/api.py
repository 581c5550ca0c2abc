"""What the labelling page asks of the server. A refusal with 409 names its cause in `code`."""

from typing import Any

from django.db.models import Max
from drf_spectacular.utils import extend_schema
from rest_framework import status
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.models import AnnotationSession, Assignment
from annotations.rating import drafts, serializers
from annotations.rating.documents import document_json, save_document
from annotations.rating.items import item_json
from annotations.sessions import queue
from annotations.sessions.access import get_session, own_assignment
from annotations.taxonomies.tree import TaxonomyTree
from evalhub.accounts.models import User
from evalhub.api.conflicts import Conflict
from evalhub.api.validation import validated
from evalhub.api.views.base import View
from scoring.errors import InputError

# How many items the page holds at most, and how many are claimed behind the one on screen.
BATCH = 8
AHEAD = 2
DOCUMENTS_HELD = 2
# How far back a rater can go.
BEHIND = 50


def _progress(session: AnnotationSession, user: User) -> dict[str, int]:
    progress = queue.progress(session, user)
    return {"done": progress.done, "total": progress.total, "estimated": progress.estimated}


def _submitted(session: AnnotationSession, user: User) -> list[int]:
    own = session.assignments.filter(rater__user=user, state=Assignment.State.SUBMITTED)
    rated = own.exclude(purpose=Assignment.Purpose.ADJUDICATION)
    return list(rated.order_by("-order").values_list("pk", flat=True)[:BEHIND])


def _submitted_documents(session: AnnotationSession, user: User) -> list[int]:
    own = session.assignments.filter(rater__user=user, state=Assignment.State.SUBMITTED, page__isnull=False)
    return [page for page, _ in own.values_list("page").annotate(last=Max("order")).order_by("-last")[:BEHIND]]


def _receipt(assignment: Assignment, *, submit: bool) -> dict[str, Any]:
    return {"version": assignment.version, **({"postponed": True} if submit and assignment.postponed_at else {})}


def _refusal(error: Conflict, session: AnnotationSession, **more: Any) -> Response:
    code = session.state if isinstance(error, queue.NotOpen) else error.code
    return Response({"detail": error.detail, "code": code, **more}, status.HTTP_409_CONFLICT)


@extend_schema(tags=["sessions"])
class RatingView(View):
    serializer_class: Any

    def given(self) -> Any:
        return validated(self.serializer_class, self.request.data)


class AssignmentLabels(RatingView):
    serializer_class = serializers.AssignmentLabelSerializer

    @extend_schema(responses=serializers.OwnLabelSerializer(many=True))
    def get(self, request: Request, id: int) -> Response:
        """The labels of your draft."""
        own = drafts.draft_of(own_assignment(request.user, id))["labels"]
        return self.get_paginated_response(self.paginate_queryset(own))

    @extend_schema(responses=dict.fromkeys([200, 201], serializers.OwnLabelSerializer))
    def post(self, request: Request, id: int) -> Response:
        """Add a label. 200: the one with this key is there already, and stays as it is."""
        assignment = own_assignment(request.user, id)
        try:
            row, created = drafts.add_label(assignment=assignment, draft=self.given().draft())
        except Conflict as error:
            return _refusal(error, assignment.session)
        return Response(row, status.HTTP_201_CREATED if created else status.HTTP_200_OK)


class AssignmentDraft(RatingView):
    serializer_class = serializers.SavedWorkSerializer

    @extend_schema(responses=serializers.RatingItemSerializer)
    def get(self, request: Request, id: int) -> Response:
        """The item with your work on it."""
        return Response(self._item(own_assignment(request.user, id)))

    @extend_schema(responses=serializers.WorkReceiptSerializer)
    def put(self, request: Request, id: int) -> Response:
        """Replace your work on it, whole or not at all. Sending the same again does no harm."""
        assignment, arguments = (
            own_assignment(request.user, id),
            serializers.work_arguments(self.given().validated_data),
        )
        try:
            drafts.save_work(assignment=assignment, **arguments)
        except (drafts.Stale, drafts.Submitted) as error:
            return _refusal(error, assignment.session, item=self._item(own_assignment(request.user, id)))
        except Conflict as error:
            return _refusal(error, assignment.session)
        progress = {"progress": _progress(assignment.session, self.user)} if arguments["submit"] else {}
        return Response({**_receipt(assignment, submit=arguments["submit"]), **progress})

    @extend_schema(responses={200: serializers.RatingItemSerializer})
    def delete(self, request: Request, id: int) -> Response:
        """Discard what you changed since you submitted it."""
        assignment = own_assignment(request.user, id)
        try:
            drafts.discard_changes(assignment=assignment)
        except Conflict as error:
            return _refusal(error, assignment.session)
        return Response(self._item(assignment))

    def _item(self, assignment: Assignment) -> dict[str, Any]:
        return item_json(assignment, TaxonomyTree(assignment.session.taxonomy))


class SessionItems(RatingView):
    serializer_class = serializers.HeldItemsSerializer

    @extend_schema(responses=serializers.RatingQueueSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Your next items, as the labelling page shows them. Claims more work if you need it."""
        session, have = get_session(request.user, id, manage=False), self.given().validated_data["have"]
        claimed = [*drafts.with_changes(session, self.user), *queue.claim(session=session, user=self.user, ahead=AHEAD)]
        if not queue.is_open(session):
            return _refusal(queue.NotOpen(f"This session is {session.state}."), session)
        tree, items = TaxonomyTree(session.taxonomy), []
        for assignment in claimed[:BATCH]:
            if assignment.pk not in have:
                assignment.session = session
                items.append(item_json(assignment, tree))
        progress = _progress(session, self.user)
        ids = {"open": [assignment.pk for assignment in claimed], "submitted": _submitted(session, self.user)}
        return Response({**ids, "items": items, "progress": progress})


def _session_of_documents(request: Request, id: int) -> AnnotationSession:
    session = get_session(request.user, id, manage=False)
    if not session.whole_documents:
        raise InputError("This session rates single examples, not whole documents.")
    return session


class SessionDocuments(RatingView):
    serializer_class = serializers.HeldDocumentsSerializer

    @extend_schema(responses=serializers.DocumentQueueSerializer)
    def post(self, request: Request, id: int) -> Response:
        """In a session of whole documents, your next ones. Claims more work if you need it."""
        session, given = _session_of_documents(request, id), self.given().validated_data
        claimed = queue.claim(session=session, user=self.user, ahead=int(given["ahead"]))
        if not queue.is_open(session):
            return _refusal(queue.NotOpen(f"This session is {session.state}."), session)
        unfinished = (each.page for each in [*drafts.with_changes(session, self.user), *claimed])
        pages = [page for page in dict.fromkeys(unfinished) if page is not None]
        tree, wanted = (
            TaxonomyTree(session.taxonomy),
            [each for each in pages[:DOCUMENTS_HELD] if each not in given["have"]],
        )
        return Response(
            {
                "open": pages,
                "submitted": _submitted_documents(session, self.user),
                "items": [document_json(session, self.user, page, tree) for page in wanted],
                "progress": _progress(session, self.user),
            }
        )


class SessionDocument(RatingView):
    serializer_class = serializers.SavedDocumentSerializer

    @extend_schema(responses=serializers.RatingDocumentSerializer)
    def get(self, request: Request, id: int, index: int) -> Response:
        """Your document with the id `index`, with your work on each segment."""
        session = _session_of_documents(request, id)
        return Response(document_json(session, self.user, index, TaxonomyTree(session.taxonomy)))

    @extend_schema(responses=serializers.DocumentReceiptSerializer)
    def put(self, request: Request, id: int, index: int) -> Response:
        """Replace your work on several of its segments, and hand them in if asked: all of them or none."""
        session = _session_of_documents(request, id)
        work = [(each["id"], serializers.work_arguments(each)) for each in self.given().validated_data["segments"]]
        try:
            saved = save_document(session=session, user=self.user, page=index, work=work)
        except Conflict as error:
            return _refusal(error, session)
        receipts = [_receipt(each, submit=given["submit"]) for each, (_, given) in zip(saved, work, strict=True)]
        return Response({"segments": receipts, "progress": _progress(session, self.user)})

"""Scores over versions, and what a watcher could not store."""

from django.http import HttpResponseBase
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from evalhub.analysis.versions import History
from evalhub.api.messages import MessageField
from evalhub.api.parameters import METRIC, RESAMPLE, SLICE, SYSTEMS, formats
from evalhub.api.score_serializers import EstimateSerializer, ResampledSerializer
from evalhub.api.serializers import NotesField
from evalhub.api.views.base import View
from evalhub.api.views.scores import SliceView, estimates
from evalhub.importing.watching.queries import troubled_folders
from evalhub.presentation.downloads import TABLE_FORMATS, table_file


class VersionSerializer(serializers.Serializer):
    version = serializers.IntegerField()
    name = serializers.CharField(help_text="`SYSTEM@VERSION`, for `systems`, `a` and `b` of the other routes.")
    created_at = serializers.DateTimeField()
    notes = NotesField()
    partial = serializers.BooleanField(help_text="It lacks an output in the slice; see `common`.")  # type: ignore[assignment]
    scores = serializers.DictField(child=EstimateSerializer())


class HistorySerializer(ResampledSerializer):
    pending = serializers.IntegerField(help_text="Scores that workers have yet to deliver.")
    examples = serializers.IntegerField(help_text="In the slice.")
    systems = serializers.DictField(child=VersionSerializer(many=True), help_text="Oldest first.")


class FolderSerializer(serializers.Serializer):
    path = serializers.CharField(help_text="Below the watched root.")
    problems = serializers.ListField(child=MessageField(), source="unstored")
    changed_at = serializers.DateTimeField()


class Versions(SliceView):
    serializer_class = HistorySerializer

    @extend_schema(parameters=[*SLICE, SYSTEMS, METRIC, RESAMPLE, formats("json", *TABLE_FORMATS)])
    def get(self, request: Request, **slugs: str) -> HttpResponseBase:
        """The scores of every version of each system, on a slice."""
        selection = self.select()
        history = History(selection)
        if self.file_format:
            return table_file(f"{slugs['set']}-versions", self.file_format, history.table())
        systems = {
            system: [
                {
                    "version": each.run.version,
                    "name": each.name,
                    "created_at": each.run.created_at,
                    "notes": each.run.notes,
                    "partial": each.is_partial,
                    "scores": estimates(each.cells),
                }
                for each in versions
            ]
            for system, versions in history.systems.items()
        }
        about = {"examples": selection.count, **selection.resampling.to_json(selection.bootstrap)}
        return Response({"pending": history.results.pending, **about, "systems": systems})


class FolderProblems(View):
    serializer_class = FolderSerializer

    @extend_schema(tags=["sets"], responses=serializer_class(many=True))
    def get(self, request: Request) -> Response:
        """The watched folders with files that could not be stored, of the tasks that the caller manages."""
        return self.paged(troubled_folders(self.user))

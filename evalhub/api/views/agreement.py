"""How far the scores of a set agree with each other."""

from django.http import HttpResponseBase
from drf_spectacular.utils import OpenApiParameter, PolymorphicProxySerializer, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from evalhub.analysis.agreement import FEW_DISPUTES, MOST_DISPUTES, Agreements
from evalhub.api.agreement_serializers import RankedScoresSerializer, ScorePairSerializer
from evalhub.api.parameters import SLICE, SYSTEMS, formats
from evalhub.api.views.scores import SliceView
from evalhub.presentation.agreement import FIGURES
from evalhub.presentation.downloads import TABLE_FORMATS, table_file

_PARAMETERS = [
    OpenApiParameter("a", description="The score that is the truth. By default people's, or else the set's first."),
    OpenApiParameter("b", description="The score to hold against it. Without one, and in a file, all others."),
    OpenApiParameter("sort", enum=[each.name for each in FIGURES], description="The figure that ranks all others."),
    OpenApiParameter(
        "disputes", int, description=f"Outputs to list in each direction: {FEW_DISPUTES}, or up to {MOST_DISPUTES}."
    ),
    *SLICE,
    SYSTEMS,
    formats("json", *TABLE_FORMATS),
]
_ANSWER = PolymorphicProxySerializer("ScoreAgreement", [ScorePairSerializer, RankedScoresSerializer], None)


class Agreement(SliceView):
    serializer_class = ScorePairSerializer

    @extend_schema(operation_id="score_agreement", parameters=_PARAMETERS, responses=_ANSWER)
    def get(self, request: Request, **slugs: str) -> HttpResponseBase:
        """How far two scores agree, on the systems and examples that both cover. Null means undefined."""
        agreements = Agreements(self.select())
        other = agreements.named("b")
        if self.file_format:
            return table_file(f"{slugs['set']}-agreement", self.file_format, agreements.table())
        shown = agreements.pair(other) if other else agreements.ranking()
        return Response({"pending": agreements.selection.results.pending, **shown.to_json()})

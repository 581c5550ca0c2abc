"""Query parameters as the schema describes them. `analysis.selection` reads them, for pages and REST alike."""

from drf_spectacular.utils import OpenApiParameter

from evalhub.analysis.selection import Filter
from evalhub.benchmarks.run_names import SENT
from evalhub.registration import registered
from scoring.stats.units import CHOICES, MIN_DOCUMENTS

SLICE = [
    OpenApiParameter("tag", str, many=True, explode=True, description="Only examples with all of these tags."),
    OpenApiParameter("index", int, many=True, explode=True, description="Only the examples at these positions."),
    OpenApiParameter("q", str, description="Only examples that hold this text, in any letter case."),
    OpenApiParameter("label", str, description="Only examples with a label of this class, or `any`: `CLASS[:SYSTEM]`."),
    OpenApiParameter("severity", str, description="Only examples with a label of this severity."),
    OpenApiParameter(
        "in",
        str,
        description="Where `q` looks: `sources`, `references`, `outputs`, `output.SYSTEM` or `reasons`. "
        "By default everywhere.",
    ),
    *(OpenApiParameter(each.parameter, str, description=each.help) for each in registered(Filter)),
]
SYSTEMS = OpenApiParameter("systems", str, description="Names, with commas between. `NAME@2` is an earlier version.")
LATEST = OpenApiParameter(
    "latest", str, enum=[SENT], description="A system's name then means the version that was sent last, not the newest."
)
METRIC = OpenApiParameter("metric", str, description="By default the set's first.")
RESAMPLE = OpenApiParameter(
    "resample",
    str,
    enum=CHOICES,
    description=f"The unit of intervals and tests. By default `document` in a set with {MIN_DOCUMENTS} or more.",
)
AVERAGE = OpenApiParameter("average", str, description="Tags, with commas between. A score is the mean of theirs.")
AUTORANK = OpenApiParameter("autorank", str, description="AutoRank's metrics, with commas between, or `all`.")
RANKS = OpenApiParameter("ranks", bool, description="`false` leaves the ranks, clusters and ties out of CSV and LaTeX.")


def formats(*names: str) -> OpenApiParameter:
    return OpenApiParameter("format", str, enum=names, description="Anything but `json` is sent as a file.")

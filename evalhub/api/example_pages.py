"""Pages of examples over REST. An example always has all chosen systems, so a heavy page holds fewer examples.

A size that does not fit is refused and never lowered: a program that counts its pages from it would miss examples.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from rest_framework.request import Request
from rest_framework.utils.urls import replace_query_param
from rest_framework.views import APIView

from evalhub.analysis.ordering import Positions
from evalhub.analysis.selection import Selection
from evalhub.analysis.text_sizes import example_sizes
from evalhub.api.pagination import Pages
from scoring.errors import InputError

# A whole test set of WMT with all its systems fits on one page, and so do 200 of its examples with 260 systems.
MOST_OUTPUTS = 60_000
MOST_CHARACTERS = 28_000_000
LARGEST = "max"


def _size_that_fits(characters: NDArray[np.int64], size: int, most: int) -> int:
    """All pages of a list have one size, so that counting `page` upwards misses nothing."""
    while size > 1 and len(characters):
        heaviest = int(np.add.reduceat(characters, np.arange(0, len(characters), size)).max())
        if heaviest <= most:
            break
        size = max(1, min(size * most // heaviest, size * 9 // 10))
    return size


class ExamplePages(Pages):
    page_size_query_description = (
        f"Up to 1,000, or `{LARGEST}` for a size that the server chooses. A size that does not fit is refused."
    )

    def positions_of(self, request: Request, selection: Selection, positions: Positions) -> list[int]:
        """Those of the page that `request` asks for."""
        runs = [] if selection.hides_gold else list(selection.results.runs.values())
        characters = example_sizes(selection.eval_set, runs, with_gold=not selection.hides_gold)[positions]
        asked = request.query_params.get("page_size", "")
        wanted = self.max_page_size if asked == LARGEST else super().get_page_size(request) or self.page_size
        is_named = asked not in ("", LARGEST)
        # A size of our own choice leaves room, so that its `next` links still fit when more systems arrive.
        most = MOST_CHARACTERS if is_named else MOST_CHARACTERS // 2
        self.page_size = _size_that_fits(characters, min(wanted, max(1, MOST_OUTPUTS // max(len(runs), 1))), most)
        if is_named and self.page_size < min(wanted, len(positions)):
            raise InputError(
                f"With this many systems or such long texts, a page of {wanted:,} examples is too large. "
                f"Pass `page_size={self.page_size}`, choose fewer `systems`, or get all at once with `format=jsonl`."
            )
        places: list[int] = self.paginate_queryset(range(len(positions)), request) or []
        return [int(positions[place]) for place in places]

    def get_page_size(self, request: Request) -> int:
        return self.page_size

    def get_next_link(self) -> str | None:
        """It names the size, so that a system that arrives meanwhile cannot shift the pages."""
        link = super().get_next_link()
        return link and replace_query_param(link, "page_size", self.page_size)

    def get_schema_operation_parameters(self, view: APIView) -> list[dict[str, Any]]:
        page, size = super().get_schema_operation_parameters(view)
        return [page, size | {"schema": {"oneOf": [size["schema"], {"type": "string", "enum": [LARGEST]}]}}]

"""Pages of examples over REST. An example always has all chosen systems, so a heavy page holds fewer examples."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from evalhub.analysis.ordering import Positions
from evalhub.analysis.selection import Selection
from evalhub.analysis.text_sizes import example_sizes
from evalhub.api.pagination import Pages

# A whole test set of WMT, with all its systems, fits on one page.
MOST_OUTPUTS = 30_000
MOST_CHARACTERS = 12_000_000


def _size_that_fits(characters: NDArray[np.int64], size: int) -> int:
    """All pages of a list have one size, so that counting `page` upwards misses nothing."""
    while size > 1 and len(characters):
        heaviest = int(np.add.reduceat(characters, np.arange(0, len(characters), size)).max())
        if heaviest <= MOST_CHARACTERS:
            break
        size = max(1, min(size * MOST_CHARACTERS // heaviest, size * 9 // 10))
    return size


class ExamplePages(Pages):
    # The size of a page, where that is less than what was asked for.
    _lowered: int | None = None

    def positions_of(self, request: Request, selection: Selection, positions: Positions) -> list[int]:
        """Those of the page that `request` asks for."""
        runs = [] if selection.hides_gold else list(selection.results.runs.values())
        characters = example_sizes(selection.eval_set, runs, with_gold=not selection.hides_gold)[positions]
        asked = self.get_page_size(request) or self.page_size
        size = _size_that_fits(characters, min(asked, max(1, MOST_OUTPUTS // max(len(runs), 1))))
        self._lowered = size if size < min(asked, len(positions)) else None
        places: list[int] = self.paginate_queryset(range(len(positions)), request) or []
        return [int(positions[place]) for place in places]

    def get_page_size(self, request: Request) -> int | None:
        return self._lowered or super().get_page_size(request)

    def get_paginated_response(self, data: Any) -> Response:
        response = super().get_paginated_response(data)
        if self._lowered:
            for name in ("next", "previous"):
                if link := response.data[name]:
                    response.data[name] = replace_query_param(link, "page_size", self._lowered)
            response.data["page_size"] = self._lowered
        return response

    def get_paginated_response_schema(self, schema: dict[str, Any]) -> dict[str, Any]:
        paged = super().get_paginated_response_schema(schema)
        paged["properties"]["page_size"] = {
            "type": "integer",
            "description": "Only where many systems or long texts make the pages shorter than asked. Follow `next`.",
        }
        return paged

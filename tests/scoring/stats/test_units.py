"""Which examples are drawn together."""

import numpy as np
import pytest

from scoring.errors import InputError
from scoring.stats.units import Resampling


def in_documents(count, asked=""):
    return Resampling.of(2 * count, [(at, "", f"d{at // 2}") for at in range(2 * count)], asked)


@pytest.mark.parametrize(
    ("documents", "asked", "description"),
    [
        (20, "", "resampled by document"),
        (19, "", "resampled by example, as the set has fewer than 20 documents"),
        (19, "document", "resampled by document"),
        (20, "example", "resampled by example"),
        (0, "", "resampled by example"),
        (0, "document", "resampled by example, as the set has no documents"),
    ],
)
def test_the_unit_is_the_document_from_twenty_on_unless_another_is_asked_for(documents, asked, description):
    assert in_documents(documents, asked).description == description


def test_an_unknown_unit_is_refused():
    with pytest.raises(InputError, match="document or example, not 'page'"):
        in_documents(20, "page")


def test_neither_a_group_nor_a_document_is_split():
    """The group `x` ties the documents `a` and `b` together. The document `x` is another thing."""
    named = [(0, "", "a"), (1, "x", "a"), (2, "x", "b"), (3, "", "b"), (4, "", "x"), (6, "", "x")]
    assert Resampling.of(8, named, "document").groups.tolist() == [0, 0, 0, 0, 4, 5, 4, 7]
    by_default = Resampling.of(8, named)
    assert (by_default.unit, by_default.groups.tolist()) == ("group", [0, 1, 1, 3, 4, 5, 6, 7])
    assert Resampling.of(8, named, "example").groups is None


def test_a_slice_keeps_the_unit_of_its_set_and_says_why_it_has_no_intervals():
    resampling = in_documents(20)
    seven, eight = (resampling.bootstrap(np.arange(40) < size) for size in (14, 15))
    assert "at least 8 documents, and there are only 7" in resampling.shortage(seven)
    assert resampling.shortage(eight) == ""

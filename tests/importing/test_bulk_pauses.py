"""An import beside another connection to the same SQLite file, which writes during the first pauses."""

import pytest

# Only SQLite has a single write lock.
pytestmark = pytest.mark.only_on("sqlite")

COUNT_PAUSES = """
import sqlite3
from unittest import mock
from django.conf import settings
from evalhub.importing import bulk

other = sqlite3.connect(settings.DATABASES["default"]["NAME"], isolation_level=None)
other.execute("CREATE TABLE saves (number)")

def pauses_with(saves):
    def pause(seconds):
        if sleep.call_count <= saves:
            other.execute("INSERT INTO saves VALUES (1)")

    with mock.patch("time.sleep", side_effect=pause) as sleep:
        bulk.BulkWriter()._make_room(locked_seconds=1)
    return sleep.call_count

print(*map(pauses_with, (0, 2, 100)))

writer = bulk.BulkWriter()
with mock.patch("time.sleep") as sleep:
    writer._make_room(locked_seconds=0.2, leaves_gaps=True)
    print(sleep.call_count)
    other.execute("INSERT INTO saves VALUES (1)")
    writer._make_room(locked_seconds=0.2, leaves_gaps=True)
    print(sleep.call_count)
"""


def test_an_import_waits_while_others_write_but_not_for_ever(installation):
    *in_a_row, alone, in_company = installation.shell(COUNT_PAUSES).split()
    assert in_a_row == ["1", "3", "5"]
    assert (alone, in_company) == ("0", "1")

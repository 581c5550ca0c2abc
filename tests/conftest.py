import gc

# With numba loaded, no job is a small one. So the tests against the standard tools run the kernels, in any order.
import numba  # noqa: F401
import pytest

from tests.fixtures.frames import make_room_under

pytest_plugins = [
    "tests.fixtures.tiers",
    "tests.fixtures.shared_data",
    "tests.fixtures.database",
    "tests.fixtures.server",
    "tests.fixtures.browser",
    "tests.fixtures.s3",
    "tests.fixtures.faults",
    "tests.fixtures.judge",
    "tests.fixtures.judged_sets",
    "tests.fixtures.comet",
]

# The oracles and torch fill this process with objects that never die. Looking through them less often saves time.
gc.set_threshold(50_000, 20, 100)
# pytest calls it to collect each file, and to set up, run and tear down each test.
make_room_under(pytest.CallInfo.from_call.__func__)


def pytest_collection_modifyitems(items):
    """Files are handed out in this order. The library's are short, so with them last all processes end together."""
    items.sort(key=lambda item: item.nodeid.startswith("tests/scoring/") and "/neural/" not in item.nodeid)


def pytest_collection_finish():
    gc.freeze()

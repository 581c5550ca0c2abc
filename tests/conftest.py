import gc
import os

# As the `evalhub` command does. Here NumPy is loaded before any command runs, so it must be said first.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

pytest_plugins = [
    "tests.fixtures.tiers",
    "tests.fixtures.shared_data",
    "tests.fixtures.database",
    "tests.fixtures.server",
    "tests.fixtures.browser",
    "tests.fixtures.s3",
    "tests.fixtures.faults",
]

# The oracles and torch fill this process with objects that never die. Looking through them less often saves time.
gc.set_threshold(50_000, 20, 100)

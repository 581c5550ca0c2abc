import gc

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

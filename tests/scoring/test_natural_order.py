import pytest

from scoring.natural_order import in_natural_order


@pytest.mark.parametrize(
    "names",
    [
        ["run-1", "run-2", "run-10", "run-100"],
        ["alpha", "Beta", "émile", "zeta"],
        ["2", "10", "a"],
        ["run", "run-02", "run-2", "run-2b", "run-010"],
        ["v1.2", "v1.10", "v2"],
        ["ours@2", "ours@10"],
        ["x9", "x" + "1" * 5000, "x²"],
    ],
)
def test_names_are_listed_as_a_person_would_count(names):
    assert in_natural_order(reversed(names)) == names

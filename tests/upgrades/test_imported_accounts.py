"""Release 0.1.0 made an account `imported:NAME` for each rater in a file."""

import json

import pytest

from tests.fixtures.server import Installation


@pytest.mark.database(exhaustive=True)
def test_they_become_raters_and_nothing_is_lost(tmp_path):
    installation = Installation(tmp_path, migrated=False)
    script = (
        "from evalhub.upkeep.upgrading import upgrade; from tests.upgrades import imported_accounts as steps;"
        "steps.write_as_before(); upgrade(); steps.show()"
    )
    imported = ["imported:ann", "imported:owner", "imported:logged", "imported:", "imported:last"]
    assert json.loads(installation.shell(script)) == {
        "accounts": ["ann", "idle", "imported:logged", "imported:owner"],
        "raters": {"ann": "person", "idle": "person", **dict.fromkeys(imported, "imported")},
        "excluded": {"imported:ann": True, "ann": False, "imported:owner": False, "imported:": False},
        "work": ["imported:ann", "ann", "imported:owner", "imported:", "ann"],
        "counted": ["ann", "imported:owner", "imported:"],
        "set_aside_for": "imported:ann",
        "authors": ["imported:ann", "ann"],
        "holder": "ann",
        "owner": "imported:owner",
        "history": ["Deleted the account imported:ann, with its role of viewer"],
        "new_ids_are_free": True,
    }

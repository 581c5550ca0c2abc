"""The errors that XCOMET marks reach raters as suggestions."""

import json

import pytest

from tests.annotations.sessions.helpers import SYSTEMS, numbered_set


@pytest.fixture
def numbered(store, comet):
    files = {name: text.replace(" a", " BAD a") if "pred_" in name else text for name, text in numbered_set().items()}
    folder = next(iter(files)).partition("/")[0]
    config = {"metrics": ["comet"], "options": {"comet": {"model": "Unbabel/XCOMET-XL"}}}
    return store({**files, f"{folder}/__cfg__.json": json.dumps(config)}, reuse=False)


def test_a_session_suggests_what_comet_marked(start):
    (offer,) = start(systems=SYSTEMS[:1], suggested_by=["comet"]).first.held()[0]["suggestions"]

    # An output is like "3~0 BAD a3 b3 … h3".
    assert (offer["label"]["start"], offer["label"]["end"], offer["label"]["severity"]) == (4, 7, "major")
    assert offer["by_model"]

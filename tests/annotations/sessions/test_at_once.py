"""Real clients against the real server."""

import json
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.annotations.sessions.helpers import example_of, numbered_set, outputs, set_with_documents, system_of
from tests.fixtures.files import write_folder
from tests.fixtures.tiers import exhaustive

pytestmark = pytest.mark.database

NAMES = [f"rater{number}" for number in range(8)]
ACCOUNTS = f"""
import json
from evalhub.accounts.services import create_token
users = [User.objects.create_superuser("lead"), *map(User.objects.create_user, {NAMES})]
print(json.dumps({{user.username: create_token(user=user) for user in users}}))
"""


@pytest.mark.parametrize("documents", [None, exhaustive({"harbour": range(6), "storm": range(6, 9), "notice": [9]})])
def test_people_who_all_ask_at_once_and_in_two_tabs_give_each_item_its_raters(installation, tmp_path, documents):
    files = set_with_documents(documents, "numbered") if documents else numbered_set(10)
    installation.run("import", write_folder(tmp_path / "files", files), "--task", "mt")
    tokens = json.loads(installation.shell(ACCOUNTS))
    with installation.serve("--no-workers") as site:
        setup = {"name": "Rush", "task": "mt", "set": "numbered", "annotators": NAMES, "overlap": 3}
        setup["whole_documents"] = bool(documents)
        session = f"sessions/{site.json('sessions/', tokens['lead'], data=setup)['id']}/"
        together = threading.Barrier(2 * len(NAMES))

        def work(name):
            rated = set()
            together.wait()
            while (answer := site.request(f"/api/v1/{session}next/", tokens[name], data={}))[0] == 200:
                item = json.loads(answer[1])
                site.json(f"assignments/{item['id']}/submit/", tokens[name], data={})
                rated.add((name, item["id"], item["text"]))
            assert answer[0] == 204, answer
            return rated

        with ThreadPoolExecutor(together.parties) as pool:
            rated = set().union(*pool.map(work, NAMES * 2))
        assert site.json(session, tokens["lead"])["ratings"] == {"wanted": 90, "done": 90, "claimed": 0}
    assert Counter(text for _, _, text in rated) == dict.fromkeys(outputs(range(10)), 3)
    assert len({(name, text) for name, _, text in rated}) == 90
    for examples in (documents or {}).values():
        parts = Counter((name, system_of(text)) for name, _, text in rated if example_of(text) in examples)
        assert set(parts.values()) == {len(examples)}

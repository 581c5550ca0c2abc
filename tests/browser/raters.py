"""A rater at the rating page, and what their lead can read of the work."""

import json
from dataclasses import dataclass
from typing import Any

from playwright.sync_api import expect

from tests.browser.gestures import press

RATER, PASSWORD = "rater1", "a long password"
_A_SECOND_LATER = "() => { const now = performance.now.bind(performance); performance.now = () => now() + 1000; }"


class Team:
    """A site's administrator, who leads the sessions, and `RATER`."""

    def __init__(self, site):
        self.site = site
        site.run("user", RATER, "--password-stdin", stdin=PASSWORD)
        self.token = site.run("token", "admin").stdout.strip()

    def start_session(self, open_page, task, eval_set, **setup):
        setup = {"name": "Study", "task": task, "set": eval_set, "annotators": [RATER], **setup}
        session = self.site.json("sessions/", self.token, data=setup)["id"]
        return RatingPage(open_page(RATER, PASSWORD), self, session).load()


@dataclass
class RatingPage:
    page: Any
    team: Team
    session: int

    def load(self):
        self.page.goto(f"/sessions/{self.session}/label/")
        expect(self.page.locator("#item")).to_be_visible()
        return self

    def other_tab(self):
        return RatingPage(self.page.context.new_page(), self.team, self.session).load()

    @property
    def output(self):
        return self.page.get_by_role("group", name="Output")

    @property
    def rows(self):
        return self.page.locator("#labels li")

    def keys(self, keys):
        """A person waits for the next item, which may still be on its way. Only going back works without one."""
        if keys != "<":
            expect(self.page.locator("#item")).to_be_visible()
        press(self.page, *keys.split())

    def read_item(self):
        """Sets the page's clock forward, since it takes a submission right after an item appears for a double press."""
        expect(self.page.locator("#item")).to_be_visible()
        self.page.evaluate(_A_SECOND_LATER)

    def no_errors(self):
        self.read_item()
        self.keys("Shift+Enter")

    def saved(self):
        expect(self.page.locator("#saving")).to_have_text("Saved")

    def unsaved(self):
        expect(self.page.locator("#saving")).to_have_text("Not saved")

    def lead_sends(self, path="", method="POST", **data):
        status, body = self.team.site.request(
            f"/api/v1/sessions/{self.session}/{path}", self.team.token, data=data, method=method
        )
        assert status < 300, body
        return json.loads(body)

    def finished(self):
        expect(self.page.get_by_text("Nothing is left for you here")).to_be_visible()
        self.saved()

    def exported(self, *names, file_format="jsonl"):
        self.saved()
        path = f"/api/v1/sessions/{self.session}/labels/?format={file_format}"
        rows = map(json.loads, self.team.site.request(path, self.team.token)[1].splitlines())
        return [tuple(row[name] for name in names) for row in rows]

    def lead_reads(self, path=""):
        self.saved()
        return self.team.site.json(f"sessions/{self.session}/{path}", self.team.token)

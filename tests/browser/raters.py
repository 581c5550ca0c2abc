"""A rater at the labelling page, and what their lead can read of the work."""

import json
from dataclasses import dataclass
from typing import Any

from playwright.sync_api import expect

from tests.browser.gestures import press

RATER, PASSWORD = "rater1", "a long password"
# The page takes a submission that comes sooner after the item for half of a double press.
READING_MS = 350


class Office:
    """A site with an account for `RATER`."""

    def __init__(self, site):
        self.site = site
        site.run("user", RATER, "--password-stdin", stdin=PASSWORD)
        self.token = site.run("token", "admin").stdout.strip()

    def open_desk(self, open_page, task, eval_set, **setup):
        setup = {"name": "Study", "task": task, "set": eval_set, "annotators": [RATER], **setup}
        session = self.site.json("sessions/", self.token, data=setup)["id"]
        return Desk(open_page(RATER, PASSWORD), self, session).load()


@dataclass
class Desk:
    page: Any
    office: Office
    session: int

    def load(self):
        self.page.goto(f"/sessions/{self.session}/label/")
        expect(self.page.locator("#item")).to_be_visible()
        return self

    def other_tab(self):
        return Desk(self.page.context.new_page(), self.office, self.session).load()

    @property
    def output(self):
        return self.page.get_by_role("group", name="Output")

    @property
    def rows(self):
        return self.page.locator("#labels li")

    def keys(self, keys):
        press(self.page, *keys.split())

    def no_errors(self):
        self.page.wait_for_timeout(READING_MS)
        self.keys("Shift+Enter")

    def saved(self):
        expect(self.page.locator("#saving")).to_have_text("Saved")

    def finished(self):
        expect(self.page.get_by_text("Nothing is left for you here")).to_be_visible()
        self.saved()

    def exported(self, *names, file_format="jsonl"):
        self.saved()
        path = f"/api/v1/sessions/{self.session}/labels/?format={file_format}"
        rows = map(json.loads, self.office.site.request(path, self.office.token)[1].splitlines())
        return [tuple(row[name] for name in names) for row in rows]

    def lead_reads(self, path=""):
        self.saved()
        return self.office.site.json(f"sessions/{self.session}/{path}", self.office.token)

import csv
import io
from dataclasses import dataclass
from typing import Any

from annotations.models import Assignment
from tests.annotations.sessions.helpers import SYSTEMS, Study

MAJOR = {"start": 0, "end": 1, "severity": "major"}
MINOR = {"start": 4, "end": 6, "severity": "minor"}
SET = "/api/v1/tasks/mt/sets/numbered/"


def rating(name, position):
    return Assignment.objects.get(rater__user__username=name, position=position, purpose="rating")


@dataclass
class Desk:
    """A session as its lead's browser sees it."""

    study: Study
    browser: Any

    def press(self, path, **fields):
        return self.browser.post(f"{self.study.page}{path}/", fields, follow=True)

    def open(self, position):
        return self.browser.get(self.study.page + "adjudicate/", {"item": rating("rater1", position).item})

    def accept(self, name, position, **fields):
        chosen = rating(name, position)
        return self.press("adjudicate", item=chosen.item, accept=chosen.pk, **fields)

    def report(self):
        return self.study.lead.get(self.study.url + "report/").json()

    def score(self):
        return self.report()["systems"][SYSTEMS[0]]["mqm"]

    def labels(self):
        """How many count. The Labels tab, the examples page and the exports must agree on that."""
        table = self.browser.get("/tasks/mt/numbered/labels/", {"format": "csv"}).getvalue().decode("utf-8-sig")
        total = int(next(csv.DictReader(io.StringIO(table)))["total"])
        drawn = self.browser.get("/tasks/mt/numbered/examples/").text.count('"superseded": ')
        rows = (self.study.exported(), self.study.lead.get(SET + "labels/").json()["results"])
        assert [drawn, *(sum(not row["superseded"] for row in each) for each in rows)] == [total] * 3
        return total

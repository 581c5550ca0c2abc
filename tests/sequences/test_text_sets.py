"""In any order of imports, labelling and tidying up, no acknowledged reference, output or label gets out of reach."""

import csv
import io
import re
from uuid import uuid4

import pytest
from django.db import transaction
from hypothesis import strategies as st
from hypothesis.stateful import initialize, invariant

from annotations.models import Assignment
from evalhub.benchmarks.models import EvalSet, System, Task
from tests.fixtures.admin_forms import AdminForm
from tests.fixtures.files import lines
from tests.sequences.ledger import (
    SIZE,
    Adjudication,
    Ledger,
    LooseLabel,
    Mark,
    Output,
    Row,
    Session,
    Work,
    output_lines,
    reference_lines,
)
from tests.sequences.machine import SiteMachine, not_the_simplest, run, step

SYSTEMS, RATERS = ("Quokka", "Narwhal", "Axolotl"), ("annotator", "manager")
PAGES = "/tasks/mt/ferry/"

editions = st.dictionaries(st.sampled_from("AB"), st.integers(0, 2), min_size=1)
takes = st.dictionaries(st.sampled_from(SYSTEMS), st.integers(0, 2), min_size=1, max_size=2)
raters, severities = st.sampled_from(RATERS), st.sampled_from(["minor", "major"])


def as_rows(labels):
    return sorted(
        Row(Output(each["system"], each["run_version"], each["example"]), *(each[name] for name in Row._fields[1:]))
        for each in labels
    )


class TextSet(SiteMachine):
    task, eval_set = "mt", "ferry"

    def __init__(self, rest, browsers):
        super().__init__(rest, browsers)
        self.ledger, self.uploads = Ledger(), []

    @initialize(take=not_the_simplest)
    def begin(self, take):
        """There is something of each kind to lose from the start."""
        self.import_files({"A": 0, "B": 0}, {"Quokka": 0, "Narwhal": take}, replace=False)
        self.import_files({"A": 0, "B": 0}, {"Quokka": 1}, replace=False)
        self._score("Quokka", 1, 0.5)
        self._score("Quokka", 1, 0.25)
        self.start_session("mqm")
        for rater in ("annotator", "annotator", "manager"):
            self._rate(max(self.ledger.sessions), rater, ["major"], submit=True)
        self._accept(min(self.ledger.work))
        self.look_at_the_pages_and_the_export()

    def _mark(self, severity):
        return Mark(str(uuid4()), len(SYSTEMS[0]), severity, self.unique("remark"))

    @step(cards=2, editions=editions, takes=takes, replace=st.booleans())
    def import_files(self, editions, takes, replace):
        """Each file may be absent, new or changed."""
        self.uploads.append((editions, takes))
        self._import(editions, takes, replace)

    @step(replace=st.booleans())
    def import_an_earlier_upload_again(self, replace):
        self._import(*self.pick(self.uploads), replace)

    @step(name=st.sampled_from("AB"), edition=st.integers(1, 2), takes=takes)
    def replace_one_reference(self, name, edition, takes):
        self.import_files({name: edition}, takes, replace=True)

    def _import(self, editions, takes, replace):
        references = {name: reference_lines(name, edition) for name, edition in editions.items()}
        outputs = {system: output_lines(system, take) for system, take in takes.items()}
        streams = {"src_en": [f"Source {line}" for line in range(SIZE)]}
        streams |= {f"ref_{name}": own for name, own in references.items()}
        streams |= {f"pred_{system}": own for system, own in outputs.items()}
        files = {f"ferry/{stem}.txt": lines(own) for stem, own in streams.items()}
        response, before = self.upload(files, replace_references=replace), self.ledger.references
        if self.ledger.refuses(references, outputs, replace):
            assert response.status_code == 400, response.content
            return
        assert response.status_code in (200, 201), response.content
        self.ledger.take(references, outputs)
        if before and before != self.ledger.references:
            with transaction.atomic():
                self._restore(len(self.ledger.earlier_references) - 1)
                self._expect_references(self.listed("examples/"), before)
                transaction.set_rollback(True)

    def _restore(self, place):
        oldest_first = self.listed("replaced-gold/")[::-1]
        assert len(oldest_first) == len(self.ledger.earlier_references)
        self.send("post", f"replaced-gold/{oldest_first[place]['id']}/restore/")

    @step(when=lambda self: self.ledger.earlier_references)
    def restore_references(self):
        place = self.pick(range(len(self.ledger.earlier_references)))
        self._restore(place)
        self.ledger.set_references(self.ledger.earlier_references[place])

    @step(when=lambda self: any(len(own) > 1 for own in self.ledger.live_versions.values()))
    def go_back_to_a_version(self):
        system = self.pick((name for name, own in self.ledger.live_versions.items() if len(own) > 1))
        versions = self.ledger.versions[system]
        place = self.pick((place for place, own in enumerate(versions) if own != versions[-1]))
        self.send("post", "versions/restore/", {"system": system, "version": place + 1})
        versions.append(versions[place])
        self.ledger.set_scores({(system, len(versions)): self.ledger.scores.get((system, place + 1))})

    @step(when=lambda self: self.ledger.live_versions, value=st.sampled_from([0.25, 0.5, None]))
    def send_or_remove_an_outside_score(self, value):
        system = self.pick(self.ledger.live_versions)
        self._score(system, 1 + self.pick(range(len(self.ledger.versions[system]))), value)

    def _score(self, system, version, value):
        name, values = f"{system}@{version}", value and [value] * SIZE
        if values:
            self.send("post", "scores/", {"system": name, "metric": "COMET", "values": values})
        elif (system, version) in self.ledger.scores:
            self.send("delete", f"outside-scores/?metric=COMET&system={name}")
        self.ledger.set_scores({(system, version): values})

    @step(when=lambda self: self.ledger.lost_scores)
    def restore_outside_scores(self):
        oldest_first = self.listed("replaced-scores/")[::-1]
        assert len(oldest_first) == len(self.ledger.lost_scores)
        place = self.pick(range(len(oldest_first)))
        self.send("post", f"replaced-scores/{oldest_first[place]['id']}/restore/")
        self.ledger.set_scores(self.ledger.lost_scores[place])

    @step(author=st.sampled_from(["viewer", "manager"]), severity=severities)
    def label_on_the_examples_page(self, author, severity):
        system = self.pick(self.ledger.live_versions)
        version = 1 + self.pick(range(len(self.ledger.versions[system])))
        label = LooseLabel(author, Output(system, version, self.pick(range(SIZE))), self._mark(severity))
        place = {"system": system, "run_version": version, "example": label.output.example}
        self.send("post", "labels/", {**place, **label.mark.as_json()}, by=author)
        self.ledger.loose.append(label)

    @step()
    def add_a_class_to_the_taxonomy(self):
        """The first one moves all labels and sessions to the task's own copy, and the ledger must not notice."""
        added = self.browsers["manager"].post("/tasks/mt/-/taxonomy/class/", {"name": self.unique("class")})
        assert added.status_code == 302

    @step(when=lambda self: self.ledger.loose, delete=st.booleans(), end=st.integers(1, 9))
    def edit_delete_or_restore_a_label(self, delete, end):
        label = self.pick(self.ledger.loose)
        path = f"labels/{label.mark.key}/"
        if label.deleted:
            self.send("post", path + "restore/", by=label.author)
        elif delete:
            self.send("delete", path, by=label.author)
        else:
            label.mark = label.mark._replace(end=end, comment=self.unique("remark"))
            self.send("patch", path, {"end": end, "comment": label.mark.comment}, by=label.author)
        label.deleted = delete and not label.deleted

    @step(
        when=lambda self: len(self.ledger.sessions) < 3 and len(self.ledger.live_versions) > 1,
        protocol=st.sampled_from(["pairwise", "mqm"]),
    )
    def start_session(self, protocol):
        setup = {"name": self.unique("Study "), "task": self.task, "set": self.eval_set, "protocol": protocol}
        answer = self.send("post", "/api/v1/sessions/", {**setup, "annotators": RATERS, "overlap": 2, "blind": False})
        versions = {system: len(own) for system, own in self.ledger.live_versions.items()}
        self.ledger.sessions[answer["id"]] = Session(protocol, versions)
        if protocol == "pairwise":
            self._rate(answer["id"], "annotator", [], submit=True)

    @step(cards=2, rater=raters, marks=st.lists(severities, max_size=2), submit=st.booleans())
    def rate(self, rater, marks, submit):
        self._rate(self.pick(self.ledger.sessions), rater, marks, submit)

    def _rate(self, session, rater, marks, submit):
        if item := self.send("post", f"/api/v1/sessions/{session}/next/", by=rater):
            versions, named = self.ledger.sessions[session].versions, (text.split()[:2] for text in item["texts"])
            outputs = frozenset(Output(system, versions[system], int(line)) for system, line in named)
            assert {*map(self.ledger.text_of, outputs)} == {*item["texts"]}
            self.ledger.work.setdefault(item["id"], Work(session, rater, outputs))
            self._save(item["id"], marks, submit)

    @step(cards=2, severity=severities, submit=st.booleans())
    def go_back_to_an_item(self, severity, submit):
        """It may be submitted, or taken away from its rater, or its rater may be excluded."""
        self._save(self.pick(self.ledger.work), [severity], submit)

    def _save(self, id, severities, submit):
        work, path = self.ledger.work[id], f"/api/v1/assignments/{id}/draft/"
        marks, response = work.draft
        if self.ledger.sessions[work.session].protocol == "pairwise":
            response = {"preferred": 0 if response.get("preferred") else 1}
        else:
            marks = (*marks[:1], *map(self._mark, severities))
        body = {"labels": [mark.as_json() for mark in marks], "response": response, "submit": submit, "reopen": True}
        body["version"] = self.send("get", path, by=work.rater)["version"]
        if work.submitted and (work.session, work.outputs) in self.ledger.adjudications:
            self.send("put", path, body, by=work.rater, status=[409])
            return
        self.send("put", path, body, by=work.rater)
        work.draft = (marks, response)
        work.submitted = work.draft if submit else work.submitted

    @step(rater=raters)
    def take_unfinished_work_away(self, rater):
        self.send("post", f"/api/v1/sessions/{self.pick(self.ledger.sessions)}/people/{rater}/reassign/")

    @step(when=lambda self: any(map(self.ledger.counts, self.ledger.work.values())))
    def adjudicate(self):
        self._accept(self.pick(id for id, work in self.ledger.work.items() if self.ledger.counts(work)))

    def _accept(self, id):
        work, fields = self.ledger.work[id], {"item": Assignment.objects.get(pk=id).item, "accept": id}
        assert self.browsers["manager"].post(f"/sessions/{work.session}/adjudicate/", fields).status_code == 302
        self.ledger.adjudications[work.session, work.outputs] = Adjudication(work)

    @step(cards=3, rater=raters, accepted_counts=st.sampled_from([None, True, False]))
    def exclude_or_include(self, rater, accepted_counts):
        session = self.pick(self.ledger.sessions)
        excluded = rater not in self.ledger.sessions[session].excluded
        body = {"excluded": excluded, "accepted_counts": accepted_counts}
        self.send("patch", f"/api/v1/sessions/{session}/people/{rater}/", body)
        self.ledger.exclude(session, rater, excluded, accepted_counts)

    def _set_archived(self, row, archived):
        form = AdminForm(self.browsers["admin"], f"/admin/benchmarks/{row._meta.model_name}/{row.pk}/change/")
        assert form.post({"archived": archived}).status_code == 302

    @step(cards=2)
    def archive_a_system_or_bring_it_back(self):
        system = self.pick(self.ledger.archived or self.ledger.versions)
        self.ledger.archived ^= {system}
        self._set_archived(System.objects.get(task__slug=self.task, name=system), system in self.ledger.archived)

    @step(whole_task=st.booleans())
    def archive_the_set_for_a_while(self, whole_task):
        row = Task.objects.get(slug=self.task) if whole_task else EvalSet.objects.get(task__slug=self.task)
        self._set_archived(row, True)
        self.send("get", "examples/", status=[404])
        files = {"ferry/ref_A.txt": lines(reference_lines("A", 9)), "ferry/pred_late.txt": lines(["late"] * SIZE)}
        assert self.upload(files, replace_references=True).status_code in (400, 404)
        self._set_archived(row, False)

    @step(when=lambda self: self.ledger.rows(), file_format=st.sampled_from(["ratings", "jsonl", "csv", "mqm"]))
    def export_the_labels_and_import_them(self, file_format):
        name = {"csv": "labels.csv", "mqm": "labels.tsv"}.get(file_format, "labels.jsonl")
        copy = self.import_as_new_task(name, self.download(self.url + "labels/", file_format), "generation")
        examples = {each["index"]: each for each in self.listed(copy + "examples/")}
        fields = ("purpose", "text", "severity", "comment", "superseded")
        found = [
            (examples[row["example"]]["predictions"][row["system"]]["text"], *(row[name] for name in fields))
            for row in self.exported_labels(copy)
        ]
        rows = self.ledger.rows()
        wanted = [(self.ledger.text_of(row.output), *(getattr(row, name) for name in fields)) for row in rows]
        assert sorted(found) == sorted(wanted)
        if file_format != "mqm":
            own = {line: {each[line] for each in self.ledger.references.values()} for line in range(SIZE)}
            assert all({*each["references"]} == own[int(each["sources"][0][-1])] for each in examples.values())

    @step()
    def look_at_the_pages_and_the_export(self):
        """Pages show the newest versions, and an adjudication in place of its ratings."""
        rows, browser = self.ledger.rows(), self.browsers["manager"]
        assert as_rows(self.exported_labels(self.url)) == rows
        newest = [row for row in rows if row.output.version == len(self.ledger.versions[row.output.system])]
        comments = sorted(row.comment for row in newest if not row.superseded)
        assert sorted(re.findall(r'"comment": "(\w+)"', browser.get(PAGES + "examples/").text)) == comments
        table = browser.get(PAGES + "labels/", {"format": "csv"}).getvalue().decode("utf-8-sig")
        assert int(next(csv.DictReader(io.StringIO(table)))["total"]) == len(comments)

    def _expect_references(self, examples, references):
        wanted = [sorted(own[line] for own in references.values()) for line in range(SIZE)]
        assert [sorted(each["references"]) for each in examples] == wanted

    @invariant()
    def the_references_and_all_versions_are_there(self):
        wanted = {}
        for system, versions in self.ledger.live_versions.items():
            wanted |= {f"{system}@{number}": own for number, own in enumerate(versions[:-1], 1)}
            wanted[system] = versions[-1]
        examples = self.listed("examples/", systems=list(wanted))
        self._expect_references(examples, self.ledger.references)
        assert {name: tuple(each["predictions"][name]["text"] for each in examples) for name in wanted} == wanted
        for name in wanted:
            system, _, version = name.partition("@")
            values = self.ledger.scores.get((system, int(version or len(self.ledger.versions[system]))), [None] * SIZE)
            assert [each["predictions"][name]["scores"].get("COMET") for each in examples] == values

    @invariant()
    def the_labels_that_count_are_there(self):
        assert as_rows(self.listed("labels/")) == self.ledger.rows()

    @invariant()
    def the_work_that_does_not_count_is_still_with_its_rater(self):
        def held(saved):
            return saved and (sorted(label["comment"] for label in saved["labels"]), saved["response"])

        def written(saved):
            return saved and (sorted(mark.comment for mark in saved[0]), saved[1])

        for id, work in self.ledger.work.items():
            if work.draft != work.submitted or not self.ledger.counts(work):
                item = self.send("get", f"/api/v1/assignments/{id}/draft/", by=work.rater)
                assert (held(item["draft"]), held(item["rating"])) == (written(work.draft), written(work.submitted))


@pytest.mark.database(exhaustive=True)
def test_nothing_acknowledged_becomes_unreachable(api, signed_in):
    rest = {name: api(name) for name in (*RATERS, "viewer")}
    run(TextSet, rest, {name: signed_in(name) for name in ("manager", "admin")}, sequences=2, steps=24)

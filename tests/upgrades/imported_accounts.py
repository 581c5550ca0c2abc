"""Both halves of `test_imported_accounts`. They run in a process of their own, on a database that starts empty."""

import json

from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from annotations.models import AnnotationSession, Assignment, LabelRevision, Participant, Rater, UnclaimedWork
from annotations.sessions.results.counting import counted
from evalhub.accounts.models import User
from evalhub.benchmarks.models import Change, System

BEFORE = [
    ("annotations", "0012_whole_documents"),
    ("benchmarks", "0026_resent_version"),
    ("admin", "0003_logentry_add_action_flag_choices"),
]


def write_as_before():
    state = MigrationExecutor(connection).migrate(BEFORE)
    state.clear_delayed_apps_cache()
    apps = state.apps

    def create(model, **fields):
        return apps.get_model(model).objects.create(**fields)

    create("accounts.User", username="gone").delete()
    names = ("imported:ann", "ann", "imported:owner", "imported:logged", "imported:", "idle", "imported:last")
    namesake, ann, owner, logged, nameless, _, _ = (
        create("accounts.User", username=name, is_active=":" not in name) for name in names
    )
    task = create("benchmarks.Task", name="mt", slug="mt", kind="generation")
    eval_set = create("benchmarks.EvalSet", task=task, name="ferry", slug="ferry", size=2)
    system = create("benchmarks.System", task=task, name="good", owner=owner)
    run = create("benchmarks.Run", eval_set=eval_set, system=system, version=1)
    output = create("benchmarks.Prediction", run=run, position=0, text="The ferry left.")
    create("benchmarks.Membership", task=task, user=namesake, role="viewer")
    create("admin.LogEntry", user=logged, action_flag=2, object_repr="mt")

    taxonomy = apps.get_model("annotations.Taxonomy").objects.get(slug="mqm")
    session = create("annotations.AnnotationSession", eval_set=eval_set, taxonomy=taxonomy, name="Study")
    place = {"session": session, "position": 0, "item": str(output.pk), "state": "submitted"}
    ratings = {}
    for slot, user in enumerate([namesake, ann, owner, nameless]):
        create("annotations.Participant", session=session, user=user, excluded=user == namesake)
        ratings[user] = create("annotations.Assignment", annotator=user, slot=slot, **place)
    create(
        "annotations.Assignment", annotator=ann, purpose="adjudication", private={"set_aside": [namesake.pk]}, **place
    )
    label = create("annotations.ErrorLabel", assignment=ratings[namesake], prediction=output, start=0, end=3)
    for version, author in enumerate([namesake, ann], start=1):
        create("annotations.LabelRevision", label=label, version=version, author=author, content={})
    create("annotations.UnclaimedWork", session=session, position=1, passage=label.key, holder=ann)


def show():
    (set_aside_for,) = Assignment.objects.get(purpose="adjudication").private["set_aside"]
    work = AnnotationSession.objects.get().assignments.order_by("pk")
    found = {
        "accounts": sorted(User.objects.values_list("username", flat=True)),
        "raters": {str(each): each.kind for each in Rater.objects.all()},
        "excluded": {str(each): each.excluded for each in Participant.objects.all()},
        "work": [str(each.rater) for each in work],
        "counted": [str(each.rater) for each in counted(work)],
        "set_aside_for": str(Rater.objects.get(pk=set_aside_for)),
        "authors": [str(each.author) for each in LabelRevision.objects.all()],
        "holder": str(UnclaimedWork.objects.get().holder),
        "owner": str(System.objects.get().owner),
        "history": [each.text for each in Change.objects.filter(subject="members")],
        "new_ids_are_free": Rater.objects.latest("pk").pk < Rater.objects.create(kind="model", name="new").pk,
    }
    print(json.dumps(found))

import pytest
from django.contrib import admin
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from evalhub.benchmarks.models import EvalSet, Job, Membership, Prediction, Run, System, Task


def address(model, page, *args):
    return reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_{page}", args=args)


def act(client, model, action):
    chosen = list(model.objects.values_list("pk", flat=True))
    return client.post(address(model, "changelist"), {"action": action, "_selected_action": chosen})


@pytest.mark.database
def test_every_list_can_be_searched(eval_set, signed_in):
    client = signed_in("admin")
    assert {client.get(address(model, "changelist"), {"q": "fer"}).status_code for model in admin.site._registry} == {
        200
    }


@pytest.mark.parametrize("model", [Task, EvalSet, System, Run, Membership, Job])
def test_no_page_reads_examples_outputs_or_matrices(eval_set, signed_in, model):
    client, pk = signed_in("admin"), model.objects.first().pk
    with CaptureQueriesContext(connection) as queries:
        for page in (address(model, "changelist"), address(model, "change", pk), address(model, "delete", pk)):
            assert client.get(page).status_code == 200
    heavy = ('FROM "benchmarks_example"', 'FROM "benchmarks_prediction"', '"matrix"')
    assert [query["sql"] for query in queries if any(part in query["sql"] for part in heavy)] == []


@pytest.mark.parametrize(
    ("model", "action"), [(Task, "rescore"), (EvalSet, "rescore_sets"), (System, "rescore"), (Run, "rescore_runs")]
)
def test_rescoring_queues_every_run_and_metric(eval_set, signed_in, model, action):
    act(signed_in("admin"), model, action)
    assert Job.objects.unfinished().count() == 4


@pytest.mark.parametrize(
    ("model", "action", "target"),
    [(Task, "import_sets", "/upload/?task=mt"), (EvalSet, "import_outputs", "/tasks/mt/ferry/runs/")],
)
def test_importing_leads_to_the_upload_form(eval_set, signed_in, model, action, target):
    assert act(signed_in("admin"), model, action).url == target


@pytest.mark.parametrize("door", ["admin", "site"])
def test_a_new_metric_on_a_set_is_scored_and_a_bad_option_is_refused(eval_set, signed_in, door):
    page = address(EvalSet, "change", eval_set.pk) if door == "admin" else "/tasks/mt/ferry/settings/"
    form = {"name": "Ferry", "slug": "ferry", "metrics": ["bleu", "chrf", "ter"]}
    refused = signed_in("admin").post(page, {**form, "options": '{"ter": {"beam": 3}}'})
    assert "ter has no option" in refused.text
    assert signed_in("admin").post(page, form).status_code == 302
    assert sorted(job.title for job in Job.objects.unfinished()) == ["TER for good", "TER for poor"]


@pytest.mark.database
def test_a_set_without_labels_can_be_deleted(eval_set, signed_in):
    signed_in("admin").post(address(EvalSet, "delete", eval_set.pk), {"post": "yes"})
    assert (EvalSet.objects.count(), Prediction.objects.count()) == (0, 0)


def test_a_manager_is_no_site_administrator(signed_in):
    assert signed_in("manager").get("/admin/").status_code == 302

import pytest
from django.contrib import admin
from django.urls import reverse

from evalhub.accounts.models import User
from evalhub.benchmarks.models import EvalSet, Membership, Task
from evalhub.forms.editing import EditingForm
from tests.fixtures.tabs import Tab

TASK, SET = "/tasks/mt/-/settings/", "/tasks/mt/ferry/settings/"


def in_admin(row):
    return reverse(f"admin:{row._meta.app_label}_{row._meta.model_name}_change", args=[row.pk])


@pytest.mark.parametrize("door", ["page", "admin"])
def test_an_old_tab_neither_opens_hidden_references_nor_drops_a_new_metric(eval_set, signed_in, door):
    address = SET if door == "page" else in_admin(eval_set)
    old, new = Tab(signed_in("admin"), address), Tab(signed_in("admin"), address)
    new.press("Save", hidden_references="on", metrics=["bleu", "chrf", "ter"], description="Two\r\nlines")
    changes = eval_set.task.changes.count()
    old.press("Save", name="Ferries")
    stored = EvalSet.objects.values_list("name", "hidden_references", "metrics", "description").get()
    assert stored[:3] == ("Ferries", True, ["bleu", "chrf", "ter"])
    assert stored[3].splitlines() == ["Two", "lines"]
    assert eval_set.task.changes.count() == changes


@pytest.mark.parametrize("door", ["page", "admin"])
def test_an_old_tab_does_not_make_a_task_public_again(task, signed_in, door):
    Task.objects.update(public=True, description="Two\nlines")
    old = Tab(signed_in("admin"), TASK if door == "page" else in_admin(task))
    Task.objects.update(public=False, description="Rewritten")
    old.press("Save", daily_limit=3)
    assert Task.objects.values_list("public", "description", "daily_limit").get() == (False, "Rewritten", 3)


def test_an_old_tab_of_the_admin_gives_back_no_rights(task, people, signed_in):
    User.objects.filter(username="manager").update(is_superuser=True)
    account, members = Tab(signed_in("admin"), in_admin(people["manager"])), Tab(signed_in("admin"), in_admin(task))
    User.objects.filter(username="manager").update(is_superuser=False, is_active=False)
    Membership.objects.filter(role="submitter").update(role="viewer")
    account.press("Save", email="manager@example.org")
    members.press("Save", name="Translation")
    stored = User.objects.values_list("email", "is_superuser", "is_active").get(username="manager")
    assert stored == ("manager@example.org", False, False)
    assert Membership.objects.filter(task__name="Translation").get(user__username="submitter").role == "viewer"


def row_of(tab, membership):
    return tab.page.select_one(f"[name^=memberships-][name$=-id][value='{membership.pk}']")["name"].removesuffix("id")


@pytest.mark.parametrize("changes_it", [False, True])
def test_a_row_that_was_deleted_meanwhile_stays_deleted_and_the_other_changes_are_saved(task, signed_in, changes_it):
    tab = Tab(signed_in("admin"), in_admin(task))
    rows = sorted(task.memberships.all(), key=lambda each: row_of(tab, each))
    gone, _, removed, changed = (row_of(tab, each) for each in rows)
    entered = {"name": "Translation", f"{removed}DELETE": "on", f"{changed}role": rows[1].role}
    if changes_it:
        entered[f"{gone}role"] = rows[1].role
    rows[0].delete()
    tab = tab.press("Save", **entered)
    if changes_it:
        assert ("was deleted after you opened the page" in tab.text, Task.objects.get().name) == (True, task.name)
        tab.press("Save")
    stored = Membership.objects.filter(task__name="Translation").values_list("user", "role")
    assert set(stored) == {(rows[1].user_id, rows[1].role), (rows[3].user_id, rows[1].role)}


def test_a_choice_that_two_people_changed_is_named_as_the_page_shows_it(eval_set, people, signed_in):
    old = Tab(signed_in("admin"), in_admin(eval_set.task.systems.first()))
    eval_set.task.systems.update(owner=people["submitter"])
    assert "changed to “submitter” after" in old.press("Save", owner=people["viewer"].pk).text


def test_whoever_was_signed_out_is_told_so_and_returns_to_the_forms_page(task, people, signed_in):
    client = signed_in("manager")
    forms = {TASK: Tab(client, TASK).form("Remove"), "/accounts/": Tab(client, "/accounts/").form("Make a token")}
    client.logout()
    for page, (address, fields) in forms.items():
        answer = client.post(address, fields, headers={"Referer": f"http://testserver{page}"}, follow=True)
        assert ("so nothing was saved" in answer.text, answer.context["next"]) == (True, page)


def test_every_form_of_the_admin_is_guarded():
    editors = [editor for each in admin.site._registry.values() for editor in (each, *each.inlines)]
    assert len(editors) > 10
    assert [editor for editor in editors if not issubclass(editor.form, EditingForm)] == []


def test_a_value_that_two_people_changed_is_refused_once_and_the_rest_catches_up(task, signed_in):
    Task.objects.update(public=True)
    old = Tab(signed_in("manager"), TASK)
    Task.objects.update(daily_limit=5, public=False)
    refused = old.press("Save", daily_limit=7)
    assert "changed to “5” after you opened the page" in refused.text
    assert not refused.page.select_one("[name=public]").has_attr("checked")
    assert Task.objects.get().daily_limit == 5
    refused.press("Save")
    assert Task.objects.values_list("daily_limit", "public").get() == (7, False)


def test_a_refused_save_shows_the_set_as_it_is_stored_and_keeps_what_was_entered(eval_set, signed_in):
    refused = Tab(signed_in("manager"), SET).press("Save", name="Renamed", hidden_references="on", options="{")
    assert refused.response.status_code == 400
    assert "Renamed" not in refused.text
    assert refused.page.select(".badge") == []
    saved = refused.press("Save", options="{}")
    assert EvalSet.objects.values_list("name", "hidden_references").get() == ("Renamed", True)
    assert "hidden" in saved.page.select_one(".badge").text.lower()


def test_a_tag_that_is_deleted_from_two_tabs_gets_a_message(eval_set, signed_in):
    answer = signed_in("manager").post("/tasks/mt/ferry/tags/delete/", {"name": "gone"}, follow=True)
    assert (answer.status_code, "This set has no tag named" in answer.text) == (200, True)

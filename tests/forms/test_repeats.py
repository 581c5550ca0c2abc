import threading
from concurrent.futures import ThreadPoolExecutor

from django.http import HttpResponseRedirect

from annotations.models import AnnotationSession
from evalhub.accounts.models import Token, User
from evalhub.benchmarks.models import Membership
from evalhub.forms.repeats import RepeatedFormMiddleware
from tests.fixtures.files import GOOD, POOR, lines, uploaded
from tests.fixtures.tabs import Tab

MEMBERS = "/tasks/mt/-/settings/"


def test_a_session_that_is_started_twice_exists_once(eval_set, signed_in):
    tab = Tab(signed_in("manager"), "/tasks/mt/ferry/sessions/new/")
    first, second = (tab.press("Start the session", name="Study") for _ in range(2))
    assert first.address == second.address == f"/sessions/{AnnotationSession.objects.get().pk}/"


def test_the_same_values_from_a_new_page_are_no_repeat(people, signed_in):
    client = signed_in("viewer")
    for _ in range(2):
        Tab(client, "/accounts/").press("Make a token", name="laptop")
    assert Token.objects.count() == 2


def test_an_upload_that_is_sent_twice_reports_what_it_did_and_another_file_is_no_repeat(eval_set, signed_in):
    tab = Tab(signed_in("manager"), "/tasks/mt/ferry/runs/")

    def send(outputs):
        return tab.press("Upload and score", system="new", file=uploaded("out.txt", lines(outputs))).text

    assert "added new" in send(GOOD)
    assert "added new" in send(GOOD)
    assert "new is now version 2" in send(GOOD[::-1])
    assert "new is now version 3" in send(POOR)


def test_a_token_that_is_asked_for_twice_is_made_once_and_a_reload_makes_none(people, signed_in):
    client = signed_in("viewer")
    tab = Tab(client, "/accounts/")
    first, second = (tab.press("Make a token") for _ in range(2))
    assert first.page.select_one("#secret").text == second.page.select_one("#secret").text
    assert second.response.request["REQUEST_METHOD"] == "GET"
    assert Tab(client, second.address).page.select_one("#secret") is None
    assert Token.objects.count() == 1


def test_revoke_and_remove_answer_a_second_click_and_a_stale_tab(people, signed_in):
    client, other = signed_in("manager"), signed_in("manager")
    tab, stale = Tab(client, "/accounts/").press("Make a token"), Tab(other, "/accounts/")
    assert ["The token is revoked." in tab.press("Revoke").text for _ in range(2)] == [True, True]
    assert "had already been revoked" in stale.press("Revoke").text

    tab, stale = Tab(client, MEMBERS), Tab(other, MEMBERS)
    assert ["annotator no longer has the role" in tab.press("Remove").text for _ in range(2)] == [True, True]
    assert "had already been taken away" in stale.press("Remove").text
    assert Membership.objects.count() == 3


def test_a_form_is_acted_on_again_after_another_has_undone_it(people, signed_in):
    tab = Tab(signed_in("manager"), MEMBERS)
    Membership.objects.filter(role="annotator").delete()
    tab.press("Add", username="annotator", role="annotator").press("Remove")
    assert not Membership.objects.filter(role="annotator").exists()
    tab.press("Add", username="annotator", role="annotator")
    assert Membership.objects.filter(role="annotator").exists()


def test_a_refused_form_can_be_tried_again(people, signed_in):
    tab = Tab(signed_in("manager"), MEMBERS)
    assert "There is no user named" in tab.press("Add", username="late", role="viewer").text
    User.objects.create_user("late")
    tab.press("Add", username="late", role="viewer")
    assert Membership.objects.filter(user__username="late").exists()


def test_a_changed_password_leaves_the_browser_signed_in_when_the_first_answer_is_lost(people, signed_in):
    people["viewer"].set_password("an old password")
    people["viewer"].save()
    client = signed_in("viewer")
    tab, old_login = Tab(client, "/accounts/password/"), client.cookies["evalhub_session"].value
    entered = {"old_password": "an old password", "new_password1": "a new one!", "new_password2": "a new one!"}
    tab.press("Change password", **entered)
    client.cookies["evalhub_session"] = old_login
    assert "Your password is changed." in tab.press("Change password", **entered).text
    assert client.get("/accounts/").status_code == 200


def test_a_twin_waits_for_the_first_and_another_browser_does_not(rf):
    acted, entered, release = [], threading.Event(), threading.Event()

    def view(request):
        acted.append(browser := request.COOKIES["csrftoken"])
        if browser == "slow":
            entered.set()
            release.wait(60)
        return HttpResponseRedirect(f"/made/{acted.count(browser)}/{browser}/")

    middleware = RepeatedFormMiddleware(view)

    def send(browser):
        request = rf.post("/make/", {"csrfmiddlewaretoken": "t" * 64}, headers={"Cookie": f"csrftoken={browser}"})
        return middleware(request)["Location"]

    with ThreadPoolExecutor(4) as pool:
        twins = [pool.submit(send, "slow") for _ in range(4)]
        entered.wait(60)
        assert send("other") == "/made/1/other/"
        release.set()
    assert {twin.result() for twin in twins} == {"/made/1/slow/"}
    assert acted == ["slow", "other"]

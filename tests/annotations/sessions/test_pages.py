from urllib.parse import urlsplit

import pytest

from annotations.models import AnnotationSession
from evalhub.accounts.models import User
from evalhub.benchmarks import tasks
from evalhub.benchmarks.models import Membership
from tests.annotations.sessions.helpers import SYSTEMS, numbered_set
from tests.fixtures.files import lines
from tests.fixtures.oie import news

SET = "/tasks/mt/numbered/"
FORM = {"name": "Study", "systems": SYSTEMS[:2], "protocol": "mqm", "taxonomy": "mqm", "overlap": 2, "blind": "on"}
NEWCOMER = {"username": "newcomer", "password1": "ferry-at-nine", "password2": "ferry-at-nine"}


def link(answer):
    return urlsplit(answer["invitation"]).path


def test_label_these_carries_slice_and_systems_into_the_form(numbered, signed_in):
    target = f"{SET}sessions/new/?tag=odd&systems=Quokka"
    assert target.replace("&", "&amp;") in signed_in("manager").get(f"{SET}examples/?tag=odd&systems=Quokka").text
    assert "Label these" not in signed_in("viewer").get(f"{SET}examples/").text
    assert "6 ratings" in signed_in("manager").get(target).text


def test_open_ie_examples_have_the_button_and_their_own_classes(store, people, signed_in):
    store(news(), into=tasks.create_task(name="ie", kind="oie", creator=people["manager"]), score=False)
    assert signed_in("manager").get("/tasks/ie/news/examples/").text.count("Label these") == 1
    assert '<option value="oie" selected>' in signed_in("manager").get("/tasks/ie/news/sessions/new/").text


def test_the_form_counts_the_work_and_warns_before_anything_is_stored(numbered, signed_in, people):
    page = signed_in("manager").post(f"{SET}sessions/estimate/", {**FORM, "sample": 5, "members": people["viewer"].pk})
    assert "20 ratings" in page.text
    assert "not blind to viewer" in page.text
    assert "at least one system" in signed_in("manager").post(f"{SET}sessions/estimate/", {**FORM, "systems": []}).text
    assert not AnnotationSession.objects.exists()


def test_the_form_makes_the_session_that_it_describes(numbered, signed_in, people):
    more = {"protocol": "esa", "esa_reference": "on", "tag": "odd", "sample": 2, "checks": "0.1", "invite": "on"}
    team = {"members": people["annotator"].pk, "others": "outsider, annotator"}
    page = signed_in("manager").post(f"{SET}sessions/new/", {**FORM, **more, **team}, follow=True)
    session = AnnotationSession.objects.get()
    assert (session.options, session.check_share) == ({"spans": False, "reference": True}, 0.1)
    assert (session.slice_query, session.item_count, session.participants.count()) == ("tag=odd", 4, 2)
    assert f"/join/{session.invite_token}/" in page.text
    assert "0 of 8" in signed_in("manager").get(f"{SET}sessions/").text


@pytest.mark.database
def test_a_search_keeps_its_examples_when_only_a_system_without_the_words_is_ticked(store, signed_in):
    store(numbered_set() | {"numbered/pred_Mute.txt": lines(["one", "two", "", "four", "five", "six"])}, score=False)
    lead, form = signed_in("manager"), {**FORM, "systems": ["Mute"]}
    assert "2 ratings" in lead.post(f"{SET}sessions/estimate/?q=a2", form).text
    assert "no example is in this slice" in lead.post(f"{SET}sessions/estimate/?q=nowhere", form).text
    lead.post(f"{SET}sessions/new/?q=a2", form)
    session = AnnotationSession.objects.get()
    assert (session.positions, [run.system.name for run in session.runs.all()]) == ([2], ["Mute"])


def test_a_refused_form_keeps_what_was_typed(numbered, signed_in):
    page = signed_in("manager").post(f"{SET}sessions/new/", {**FORM, "others": "nobody", "guidelines": "Be <strict>"})
    assert page.status_code == 400
    assert "no user named" in page.text
    assert "Be &lt;strict&gt;" in page.text


@pytest.mark.parametrize(("name", "status"), [("viewer", 403), ("annotator", 404), ("anonymous", 302)])
def test_only_a_manager_reaches_the_form(numbered, signed_in, name, status):
    client = signed_in(name)
    answers = [
        client.get(f"{SET}sessions/"),
        *(client.post(f"{SET}sessions/{to}/", FORM) for to in ("new", "estimate")),
    ]
    assert {answer.status_code for answer in answers} == {status}


def test_every_button_of_the_progress_page_does_its_job(start, signed_in):
    study, lead = start(sample=2), signed_in("manager")
    study.first.next()

    def press(path, **data):
        return lead.post(f"{study.page}{path}/", data, follow=True).text

    assert "Moved 1 example from rater1 to rater2" in press("reassign", name="rater1", to="rater2")
    assert "Excluded" in press("exclude", name="rater2")
    assert "cannot take this work" in press("reassign", name="rater1", to="rater2")
    assert "Excluded" not in press("exclude", name="rater2", undo="")
    assert "now asks for 18 ratings" in press("extend", examples=1, overlap=2)
    assert "no user named" in press("extend", annotators="nobody")
    assert "Renamed" in press("describe", name="Renamed")
    assert "/join/" in press("invitation")
    assert "/join/" not in press("invitation", off="")
    assert "Resume" in press("state", state="paused")
    press("take-part")
    assert "manager" in study.people()


def test_a_newcomer_picks_a_name_and_lands_on_the_work(start, client):
    study = start(invite=True)
    assert client.post(link(study.answer), NEWCOMER).url == f"{study.page}label/"
    user = User.objects.get(username="newcomer")
    assert (user.may_create_tasks, [each.role for each in user.memberships.all()]) == (False, ["annotator"])
    assert client.post(study.url + "next/").status_code == 200
    assert client.get(link(study.answer)).url == f"{study.page}label/"


@pytest.mark.parametrize("changes", [{"username": "Manager"}, {"password1": "short", "password2": "short"}])
@pytest.mark.database
def test_a_taken_name_or_a_weak_password_joins_nobody(start, client, changes):
    study = start(invite=True, annotators=[])
    assert client.post(link(study.answer), {**NEWCOMER, **changes}).status_code == 400
    assert study.people() == {}


def test_somebody_with_an_account_signs_in_on_the_invitation(start, client):
    study = start(invite=True, annotators=[])
    User.objects.create_user("regular", password="ferry-at-nine")
    address = link(study.answer) + "?account"
    assert client.post(address, {"username": "regular", "password": "wrong"}).status_code == 400
    assert client.post(address, {"username": "regular", "password": "ferry-at-nine"}).url == f"{study.page}label/"
    assert list(study.people()) == ["regular"]


def test_opening_a_link_joins_nobody_until_they_agree(start, signed_in):
    study, client = start(invite=True, annotators=[]), signed_in("outsider")
    assert "Join as outsider" in client.get(link(study.answer)).text
    assert study.people() == {}
    client.post(link(study.answer))
    assert list(study.people()) == ["outsider"]


def test_a_renewed_or_withdrawn_link_stops_working(start, client):
    study = start(invite=True)
    renewed = link(study.post("invitation/").json())
    assert [client.get(each).status_code for each in (link(study.answer), renewed)] == [404, 200]
    study.lead.delete(study.url + "invitation/")
    assert client.post(renewed, NEWCOMER).status_code == 404


def test_the_link_does_not_let_a_removed_person_back_in(start, signed_in):
    study = start(invite=True)
    Membership.objects.filter(user__username="rater1").delete()
    assert signed_in("rater1").post(link(study.answer)).status_code == 403
    assert "Study" not in signed_in("rater1").get("/sessions/").text


def test_an_annotator_is_led_to_their_sessions_and_progress(start, signed_in):
    study = start(overlap=3)
    study.first.rate(4)
    assert signed_in("rater1").get("/").text.count('href="/sessions/"') == 2
    assert "4 done, about 14 to go" in signed_in("rater1").get("/sessions/").text
    assert 'href="/sessions/"' not in signed_in("viewer").get("/").text

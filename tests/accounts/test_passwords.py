import pytest
from django.test import Client

from evalhub.accounts.models import Token
from evalhub.accounts.services import create_token, save_user
from tests.fixtures.tabs import Tab

OLD, NEW = "an old password", "a new password"


@pytest.fixture
def viewer(people):
    """Has a password and a token, beside someone else's token."""
    user = save_user(name="viewer", password=OLD).user
    people["viewer"] = user
    create_token(user=user)
    create_token(user=people["manager"])
    return user


def holders():
    return sorted(Token.objects.values_list("user__username", flat=True))


def sign_in(password):
    return Client().post("/accounts/login/", {"username": "viewer", "password": password}).status_code


def reset_in_admin(client, user, **entered):
    tab = Tab(client, f"/admin/accounts/user/{user.pk}/password/")
    return tab.press("Change password", password1=NEW, password2=NEW, **entered)


@pytest.mark.parametrize(
    ("unticked", "left", "said"),
    [({}, ["manager"], "1 API token is revoked."), ({"revoke_tokens": []}, ["manager", "viewer"], "still work")],
)
def test_changing_ones_password_revokes_ones_tokens_unless_unticked(viewer, signed_in, unticked, left, said):
    tab = Tab(signed_in("viewer"), "/accounts/password/")
    assert said in tab.press("Change password", old_password=OLD, new_password1=NEW, new_password2=NEW, **unticked).text
    assert holders() == left


def test_a_refused_change_revokes_nothing(viewer, signed_in):
    tab = Tab(signed_in("viewer"), "/accounts/password/")
    tab.press("Change password", old_password="wrong", new_password1=NEW, new_password2=NEW)
    assert holders() == ["manager", "viewer"]


@pytest.mark.parametrize(("unticked", "left"), [({}, ["manager"]), ({"revoke_tokens": []}, ["manager", "viewer"])])
def test_an_administrator_gets_the_same_offer(viewer, signed_in, unticked, left):
    assert "Password changed" in reset_in_admin(signed_in("admin"), viewer, **unticked).text
    assert holders() == left


@pytest.mark.parametrize(
    ("arguments", "revoked"),
    [({"reset": True}, 1), ({"password": NEW}, 1), ({"password": OLD}, 0), ({"reset": True, "keep_tokens": True}, 0)],
)
def test_the_command_revokes_tokens_only_when_the_password_changes(viewer, arguments, revoked):
    assert save_user(name="viewer", **arguments).revoked_tokens == revoked
    assert viewer.tokens.count() == 1 - revoked


@pytest.mark.parametrize("door", ["admin", "command"])
def test_a_reset_lifts_the_login_lock(viewer, signed_in, door):
    for _ in range(10):
        sign_in("wrong")
    save_user(name="viewer", admin=False)
    assert sign_in(OLD) == 429
    if door == "admin":
        reset_in_admin(signed_in("admin"), viewer)
    else:
        save_user(name="viewer", password=NEW)
    assert sign_in(NEW) == 302


def test_the_command_says_what_it_revoked(installation):
    installation.run("user", "reader")
    installation.run("token", "reader")
    assert installation.run("user", "reader", "--reset-password", "--keep-tokens").stderr == ""
    assert "Revoked API tokens: 1." in installation.run("user", "reader", "--reset-password").stderr


def test_the_admin_leads_to_the_same_page_for_ones_own_password(signed_in):
    assert signed_in("admin").get("/admin/password_change/").url == "/accounts/password/"

"""The settings, and that the key goes only to the endpoint."""

import logging
import traceback

import pytest

from scoring.errors import Unavailable
from scoring.judge import connection
from scoring.judge.asking import Stopped
from scoring.judge.endpoint import configured_endpoint
from scoring.judge.secrecy import safe_message
from tests.fixtures.judge import KEY, Response, completion, error, running
from tests.scoring.judge.asked import asker, number_of, numbered, scores


def test_limits_come_from_the_environment(judge, monkeypatch):
    names = ("REQUESTS_AT_ONCE", "REQUESTS_PER_MINUTE", "TIMEOUT_SECONDS", "REPLY_TOKENS")
    for number, name in enumerate(names, 1):
        monkeypatch.setenv(f"EVALHUB_JUDGE_{name}", f" {number}")

    found = configured_endpoint()

    assert (found.requests_at_once, found.requests_per_minute, found.timeout_seconds, found.reply_tokens) == (
        1,
        2,
        3,
        4,
    )


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("URL", "localhost:9100/v1"),
        ("URL", "http://localhost:secret/v1"),
        ("URL", "http://me:12/secret@localhost/v1"),
        ("KEY", "secret\nkey"),
        ("KEY", "“secret”"),
        ("MODEL", " "),
        ("REQUESTS_AT_ONCE", "0"),
        ("REQUESTS_PER_MINUTE", "secret"),
        ("TIMEOUT_SECONDS", "-1"),
    ],
)
def test_a_bad_value_names_its_variable_and_is_not_repeated(judge, monkeypatch, name, value):
    monkeypatch.setenv(f"EVALHUB_JUDGE_{name}", value)

    with pytest.raises(Unavailable, match=f"EVALHUB_JUDGE_{name}") as raised:
        configured_endpoint()

    assert "secret" not in str(raised.value)
    assert raised.value.__context__ is None


@pytest.mark.parametrize("ending", ["", "/", "/chat/completions"])
def test_the_address_may_end_as_people_copy_it(judge, ending):
    asker(url=f"{judge.url}{ending}?api-version=1").ask(numbered(1))

    assert judge.envelopes[0][0] == "/v1/chat/completions?api-version=1"


@pytest.mark.parametrize(("key", "sent"), [(KEY, f"Bearer {KEY}"), ("", None)])
def test_the_variables_of_openai_and_a_proxy_do_not_reach_a_local_judge(judge, monkeypatch, key, sent):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "foreign")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "Authorization: foreign\nX-Team: foreign\nUser-Agent: foreign")
    with running() as other:
        monkeypatch.setenv("OPENAI_BASE_URL", other.url)
        monkeypatch.setenv("http_proxy", other.url)
        monkeypatch.setenv("no_proxy", "")

        asker(key=key).ask(numbered(1))

    [(_, headers)] = judge.envelopes
    assert headers["Authorization"] == sent
    assert "foreign" not in str(headers)


def test_a_proxy_that_cannot_be_used_is_named_without_its_password(judge, monkeypatch):
    monkeypatch.setattr(connection, "_THIS_MACHINE", ())
    monkeypatch.setenv("no_proxy", "")
    monkeypatch.setenv("all_proxy", judge.url.replace("http://", "gopher://me:secret@"))

    with pytest.raises(Stopped, match="ALL_PROXY") as raised:
        asker().ask(numbered(1))

    assert raised.value.__context__ is None


def test_a_redirect_is_not_followed(judge):
    with running() as other, pytest.raises(Stopped, match=r"redirects.*EVALHUB_JUDGE_URL"):
        judge.answer = lambda request: Response({}, 307, {"Location": f"{other.url}/chat/completions"})
        asker().ask(numbered(1))

    assert not other.requests


@pytest.mark.parametrize("in_address", [False, True])
def test_a_secret_that_the_server_repeats_is_kept_nowhere(judge, caplog, in_address):
    caplog.set_level(logging.DEBUG)
    asking = asker(key="", url=judge.url.replace("//", f"//me:{KEY}@")) if in_address else asker()
    responses = [{"score": 1, "reason": f"By {KEY}."}, completion(None, refusal=KEY), error(400, f"Odd: {KEY}")]
    judge.answer = lambda request: [*responses, error(403, f"Not with {KEY[:6]}***{KEY[-6:]}.")][number_of(request)]

    replies = asking.ask(numbered(3))
    with pytest.raises(Stopped) as raised:
        asking.ask(numbered(4))

    assert scores(replies) == [1, None, None]
    assert judge.envelopes[0][1]["Authorization"].startswith("Basic " if in_address else "Bearer ")
    assert raised.value.__context__ is None
    kept = [replies, asking, asking.cache.answers, traceback.format_exception(raised.value), caplog.text]
    assert KEY[-6:] not in repr(kept)


@pytest.mark.parametrize("echo", [KEY, "sk-st***ef", "sk-...cdef", "sk-sta…", "xxxxcdef", "cdef", f"key={KEY[5:20]}"])
def test_a_part_of_the_key_is_hidden_in_a_message(echo):
    assert safe_message(f"The key '{echo}' is\nwrong.", {KEY}) == "The key '[hidden]' is wrong."


def test_a_placeholder_for_a_key_is_an_ordinary_word_in_a_verdict(judge):
    judge.answer = lambda request: {"reason": "There are none."}

    assert asker(key="none").ask(numbered(1))[0].content == {"reason": "There are none."}

"""The headers that a proxy sends, against the real server."""

import http.client
import sys
from contextlib import closing

from tests.fixtures.server import Installation

PROXIED = {"Host": "eval.example.org", "X-Forwarded-Proto": "https", "X-Forwarded-For": "192.0.2.7"}


def get(site, path, headers):
    with closing(http.client.HTTPConnection(site.address, timeout=60)) as connection:
        connection.request("GET", path, headers=headers)
        return connection.getresponse()


def test_with_an_https_address_the_site_insists_on_it(installation):
    installation.env["EVALHUB_URL"] = "https://eval.example.org"
    with installation.serve("--no-workers") as site:
        login = get(site, "/accounts/login/", PROXIED)
        assert login.status == 200
        assert "Secure" in login.headers["Set-Cookie"]
        assert login.headers["Strict-Transport-Security"].startswith("max-age=")
        assert get(site, "/", {"Host": "eval.example.org"}).headers["Location"] == "https://eval.example.org/"
        assert get(site, "/", {**PROXIED, "Host": "other.example.org"}).status == 400
        assert get(site, "/healthz", {}).status == 200


def test_only_the_trusted_proxy_is_believed(installation):
    installation.env.update(EVALHUB_URL="https://eval.example.org", EVALHUB_TRUSTED_PROXY="192.0.2.1")
    with installation.serve("--no-workers") as site:
        assert get(site, "/accounts/login/", PROXIED).status == 301


def test_djangos_deployment_check_is_clean(tmp_path):
    manage = Installation(tmp_path, command=[sys.executable, "manage.py"], migrated=False)
    manage.env["EVALHUB_URL"] = "https://eval.example.org"
    manage.run("check", "--deploy", "--fail-level", "WARNING")


def test_an_address_without_a_scheme_is_refused_by_name(installation):
    installation.env["EVALHUB_URL"] = "eval.example.org"
    assert "EVALHUB_URL must be like" in installation.run("user", "lead", status=2).stderr

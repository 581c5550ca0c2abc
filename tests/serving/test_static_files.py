"""Static files are compressed, and kept by browsers for as long as they do not change."""

import gzip
import re

import pytest
from django.templatetags.static import static

from evalhub.assets import ASSETS_DIR
from evalhub.serving import static_files

pytestmark = pytest.mark.django_db

SCRIPT = (ASSETS_DIR / "static/js/site.js").read_bytes()
GZIP = {"Accept-Encoding": "gzip"}


def test_file_that_a_page_names_is_compressed_and_kept(client):
    address = re.search(r'src="([^"]+/site\.js)"', client.get("/").text)[1]

    response = client.get(address, headers=GZIP)

    assert gzip.decompress(response.content) == SCRIPT
    assert int(response["Content-Length"]) == len(response.content)
    assert (response["Content-Encoding"], response["Vary"]) == ("gzip", "Accept-Encoding")
    assert "immutable" in response["Cache-Control"]
    assert b"".join(client.get(address)) == SCRIPT


@pytest.mark.parametrize("address", ["/static/js/site.js", "/static/v-000000000000/js/site.js"])
def test_file_under_another_version_or_none_is_revalidated(client, address):
    response = client.get(address, headers=GZIP)

    assert response["Cache-Control"].startswith("max-age=0")
    assert client.get(address, headers={**GZIP, "If-None-Match": response["ETag"]}).status_code == 304


def test_range_counts_the_bytes_of_the_file_itself(client):
    assert b"".join(client.get(static("js/site.js"), headers={**GZIP, "Range": "bytes=5-9"})) == SCRIPT[5:10]


def test_change_to_any_file_changes_the_version(settings, tmp_path):
    settings.STATICFILES_DIRS = [tmp_path]
    (tmp_path / "imported.js").write_text("old")
    before = static_files._version.__wrapped__()
    (tmp_path / "imported.js").write_text("newer")

    assert static_files._version.__wrapped__() != before

"""Text is compressed for those who ask, and a stream's first line still comes at once."""

import gzip
import zlib

import pytest
from django.http import HttpResponse, StreamingHttpResponse
from django.test import RequestFactory

from evalhub.serving.compression import CompressionMiddleware

TEXT = b"Das Caf\xc3\xa9 ist zu.\n" * 100


def sent(response, **headers):
    request = RequestFactory().get("/", headers={"Accept-Encoding": "gzip, br", **headers})
    return CompressionMiddleware(lambda _: response)(request)


@pytest.mark.django_db
def test_page_is_compressed(client):
    plain, packed = client.get("/"), client.get("/", headers={"Accept-Encoding": "gzip"})

    assert gzip.decompress(packed.content) == plain.content
    assert "Accept-Encoding" in packed["Vary"] and "Accept-Encoding" in plain["Vary"]


@pytest.mark.parametrize(
    "content_type",
    ["text/csv", "application/json", "application/x-ndjson; charset=utf-8", "application/x-tex", "image/svg+xml"],
)
def test_text_is_compressed(content_type):
    assert gzip.decompress(sent(HttpResponse(TEXT, content_type)).content) == TEXT


@pytest.mark.parametrize(
    "headers",
    [
        {"Content-Type": "application/zip"},
        {"Content-Type": "image/png"},
        {"Content-Type": "image/svg+xml", "Accept-Ranges": "bytes"},
    ],
)
def test_compressed_files_and_media_are_sent_as_they_are(headers):
    assert b"".join(sent(StreamingHttpResponse([TEXT], headers=headers))) == TEXT


@pytest.mark.parametrize(
    ("headers", "is_compressed"),
    [
        ({"Accept-Encoding": "identity"}, False),
        ({"Accept-Encoding": "gzip;q=0, br"}, False),
        ({"Accept-Encoding": "gzip;q=0.5"}, True),
        ({"Cookie": "evalhub_session=x", "Sec-Fetch-Site": "cross-site"}, False),
        ({"Cookie": "evalhub_session=x", "Sec-Fetch-Site": "same-site"}, False),
        ({"Cookie": "evalhub_session=x", "Sec-Fetch-Site": "same-origin"}, True),
        ({"Sec-Fetch-Site": "cross-site"}, True),
    ],
)
def test_only_those_who_ask_get_it_and_no_other_site_can_ask_in_a_users_name(headers, is_compressed):
    assert ("Content-Encoding" in sent(HttpResponse(TEXT), **headers)) == is_compressed


def test_first_line_of_a_stream_can_be_read_before_the_second_is_written():
    written = []

    def lines():
        for number in range(30_000):
            written.append(b"line %d\n" % number)
            yield written[-1]

    pieces, reader = iter(sent(StreamingHttpResponse(lines()))), zlib.decompressobj(wbits=31)

    assert (reader.decompress(next(pieces)), len(written)) == (b"line 0\n", 1)
    assert reader.decompress(b"".join(pieces)) == b"".join(written[1:])
    assert reader.eof and len(written) == 30_000

from io import BytesIO

import pytest

from evalhub.presentation.exports import Format, by_name, choose
from scoring.errors import InputError

WORDS = Format("words", "Words", "txt", lambda words: (f"{word}\n" for word in words), suffix="-words")
LENGTHS = Format("lengths", "Lengths", "bin", lambda words: [bytes(map(len, words))])


@pytest.mark.parametrize(("chosen", "expected"), [(WORDS, b"Zo\xc3\xa9\nja\n"), (LENGTHS, b"\x03\x02")])
def test_a_response_and_a_file_hold_the_same_bytes(chosen, expected):
    words, file = ["Zoé", "ja"], BytesIO()

    chosen.save(words, file)

    assert file.getvalue() == expected
    assert b"".join(chosen.stream(words, "set").streaming_content) == expected
    assert chosen.send_whole(words, "set").content == expected


@pytest.mark.parametrize(
    ("chosen", "name", "content_type"),
    [(WORDS, "set-words.txt", "text/plain; charset=utf-8"), (LENGTHS, "set.bin", "application/octet-stream")],
)
def test_a_download_is_named_and_typed_by_its_format(chosen, name, content_type):
    response = chosen.stream([], "set")

    assert response["Content-Disposition"] == f'attachment; filename="{name}"'
    assert response["Content-Type"] == content_type


def test_a_streamed_download_is_written_only_as_it_is_sent():
    words = iter(["one", "two"])

    pieces = WORDS.stream(words, "set").streaming_content

    assert (next(pieces), list(words)) == (b"one\n", ["two"])


def test_an_unknown_format_is_refused_with_the_known_ones():
    with pytest.raises(InputError, match=r"no format named 'xls'\. Choose from: words, lengths\."):
        choose(by_name(WORDS, LENGTHS), "xls")

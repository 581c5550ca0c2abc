"""`evalhub score --resample` and `--average`."""

import json

import pytest

from tests.fixtures.campaigns import OVER_DOMAINS, PLAIN, campaign
from tests.fixtures.files import lines, write_folder


@pytest.fixture
def folder(tmp_path):
    dataset = campaign()
    files = {
        "ref_A": [each.references[0] for each in dataset.examples],
        "tag_domain": [each.tags[0] for each in dataset.examples],
        "documents": [each.document for each in dataset.examples],
        **{f"pred_{system.name}": [each.text for each in system.outputs] for system in dataset.systems},
    }
    return write_folder(tmp_path, {f"stories/{stem}.txt": lines(texts) for stem, texts in files.items()}) / "stories"


def test_the_unit_is_named_and_can_be_chosen(installation, folder):
    by_document, by_example = (
        json.loads(installation.run("score", folder, "--metrics", "wer", option, "--json").stdout)[0]
        for option in ("--bootstrap", "--resample=example")
    )
    assert (by_document["resample"], by_example["resample"]) == ("document", "example")
    assert by_document["intervals"]["talker"]["wer"]["high"] > by_example["intervals"]["talker"]["wer"]["high"] + 3


def test_the_mean_over_tags_comes_before_the_plain_mean(installation, folder):
    printed = installation.run("score", folder, "--metrics", "wer", "--average", "news,talk", "--bootstrap").stdout
    assert [line.split()[:2] for line in printed.splitlines() if line.startswith(("steady", "talker"))] == [
        *([name, f"{OVER_DOMAINS[name]:.2f}"] for name in ("steady", "talker")),
        *([name, f"{PLAIN[name]:.2f}"] for name in ("talker", "steady")),
    ]
    assert "resampled by document" in printed
    assert "no tag named 'sport'" in installation.run("score", folder, "--average", "sport", status=2).stderr


def test_the_mean_says_when_a_tag_has_few_documents(installation, folder):
    # The first 40 examples are the news.
    (folder / "documents.txt").write_text(lines(f"story {at // 20 if at < 40 else at}" for at in range(120)))
    printed = installation.run("score", folder, "--metrics", "wer", "--average", "news,talk", "--bootstrap").stdout
    assert "the tag news counts as much as any other, but has only 2 scored documents" in printed

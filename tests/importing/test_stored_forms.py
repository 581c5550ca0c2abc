"""What is stored beside each output must equal what earlier releases stored, whatever short cuts are taken."""

import hashlib
import unicodedata

import pytest

from evalhub.benchmarks.search_text import fold
from evalhub.importing.digests import outputs_digest
from evalhub.importing.outcomes import ImportedRun, ImportedSet
from scoring.data import Output


def test_the_digest_is_of_one_line_of_json_for_each_output():
    lines = b'["\\u017e \\"a\\"", null]\nnull\n["", null]\n["b", {"x": 2, "y": 1}]\n'
    outputs = [Output('ž "a"'), None, Output(), Output("b", {"y": 1, "x": 2})]
    assert outputs_digest(outputs) == hashlib.sha256(lines).hexdigest()


@pytest.mark.parametrize("text", [" A b ", "a  b", "a\tb\u2028c\x1fd", "Ž\xa0\u0301…", "好\uff0c\uff21\u3000\uff1f"])
def test_folding_normalises_letters_and_spaces(text):
    assert fold(text) == " ".join(unicodedata.normalize("NFKC", text).lower().split())


def test_an_import_names_its_systems_in_natural_order():
    runs = [ImportedRun(name, 1, 1, created=True) for name in ("run-10", "run-2")]
    assert ImportedSet("mt", "dev", 1, created=True, runs=runs).summary == "dev: 1 example; added run-2, run-10."

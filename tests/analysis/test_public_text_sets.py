"""Every public text set is uploaded, and the scores route must give what the standard tools gave.

`make test` uploads one, since tests/scoring/text scores them all.
"""

import json
from collections import defaultdict

import pytest

from evalhub.benchmarks.models import Job
from evalhub.jobs.working import work_through
from tests.fixtures.files import uploaded, zipped
from tests.fixtures.tiers import exhaustive
from tests.scoring.text.recorded import SETS

FAIRSEQ = "fairseq/wmt14_fr_en.generate.log"
ROUGE = {"rouge_1": "rouge1", "rouge_2": "rouge2", "rouge_l": "rougeL"}
# The recorded results that need options, and those that were taken on the first lines only.
OPTIONS = {
    "rouge": {"alphabet": "ascii"},
    "rouge_stemmed": {"alphabet": "ascii", "use_stemmer": True},
    "rouge_words": {"alphabet": "unicode"},
    "meteor_no_synonyms": {"synonyms": False},
    "ter_asian_first20": {"normalized": True, "asian_support": True},
    **{f"bleu_{name}": {"tokenize": name} for name in ("none", "intl", "char", "13a", "ja-mecab")},
}
FIRST_LINES = {"ter_first200": 200, "ter_asian_first20": 20}
# A neural metric, and CIDEr after a Java tokeniser that EvalHub does not have.
LEFT_OUT = ("bertscore_first50", "cider_ptb")


def shown_values(key, result):
    """By metric, on EvalHub's scale."""
    name = key.partition("_")[0]
    if name == "rouge":
        return {metric: 100 * result[theirs] for metric, theirs in ROUGE.items()}
    values = {name: result["score"] * (1 if name in ("bleu", "chrf", "chrf++", "ter", "nist", "cider") else 100)}
    if key == "bleu":
        values["bp"] = 100 * result["bp"]
    if key == "wer":
        words = result["hits"] + result["sub"] + result["del"]
        values |= {f"wer_{edit}": 100 * result[edit] / words for edit in ("ins", "del", "sub")}
    return values


def imports_for(recorded):
    """The results of each import that it takes, by its references, its special key, and system."""
    imports = defaultdict(lambda: defaultdict(dict))
    for system, by_references in recorded["systems"].items():
        for references, results in by_references.items():
            for key, result in results.items():
                if key not in LEFT_OUT:
                    special = key if key in OPTIONS or key in FIRST_LINES else ""
                    imports[references, special][system] |= shown_values(key, result)
    return imports


def upload_of(path, references, special, metrics, systems):
    files = {str(file.relative_to(path)): file.read_bytes() for file in path.rglob("*") if file.is_file()}
    if path.is_file():
        if not special:
            return uploaded("H.log", path.read_bytes())
        files = {"H.log": path.read_bytes()}
    if references == "refs:A":
        files.pop("ref_B.txt", None)
    files = {name: data for name, data in files.items() if not name.startswith("pred_") or name[5:-4] in systems}
    if count := FIRST_LINES.get(special):
        cut = {name: content.split(b"\n")[:count] for name, content in files.items() if name.endswith(".txt")}
        files |= {name: b"\n".join(lines) + b"\n" for name, lines in cut.items()}
    if special in OPTIONS:
        name = next((name for name in files if name.endswith("cfg__.json")), "__cfg__.json")
        options = dict.fromkeys(metrics, OPTIONS[special])
        files[name] = json.dumps({**json.loads(files.get(name, "{}")), "options": options})
    return uploaded("set.zip", zipped(files))


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("name", [FAIRSEQ, *map(exhaustive, [*SETS, "coco"])])
def test_an_uploaded_set_shows_its_recorded_scores(shared_data, api, name):
    sets = json.loads((shared_data / "text/expected.json").read_bytes())["sets"]
    assert sets.keys() == {*SETS, "coco", FAIRSEQ}
    client = api("manager")
    for number, ((references, special), expected) in enumerate(imports_for(sets[name]).items()):
        metrics = sorted({metric for values in expected.values() for metric in values})
        file = upload_of(shared_data / "text" / name, references, special, metrics, expected)
        response = client.post("/api/v1/tasks/mt/sets/", {"file": file, "set": f"s{number}", "metrics": metrics})
        assert response.status_code == 201, response.content
        work_through(Job.objects.filter(action="score"), lambda remaining: None)
        scores = client.get(f"/api/v1/tasks/mt/sets/s{number}/scores/").json()
        assert scores["examples"] == FIRST_LINES.get(special, sets[name]["examples"])
        for system, values in expected.items():
            shown = scores["systems"][f"captions_results_{system}" if name == "coco" else system]
            # Recorded to six decimals, some on 0–1.
            found = {metric: shown[metric]["score"] for metric in values}
            assert found == pytest.approx(values, abs=1e-4), (references, special, system)

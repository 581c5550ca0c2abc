from tests.annotations.sessions.helpers import system_of
from tests.fixtures.judge import material

MQM, ESA, WINS = (f"{measure}_stand-in_model-labelled" for measure in ("mqm", "score", "wins"))
SET = "/api/v1/tasks/mt/sets/numbered/"


def by_place(request):
    """Quokka has no error, Narwhal one major one and Axolotl two. Of a pair, the system that comes first wins."""
    shown = material(request)
    if "output" not in shown:
        return {"reason": "It is closer.", "better": "AB"[system_of(shown["output_A"]) > system_of(shown["output_B"])]}
    system, words = system_of(shown["output"]), shown["output"].split()
    errors = [{"text": word, "class": "Fluency/Spelling", "severity": "major"} for word in words[1 : 1 + system]]
    return {"reason": "It was read.", "errors": errors, "score": 90 - 30 * system}


def proposal(study, **query):
    return study.lead.get(study.url + "model/", query).json()["proposal"]


def ask(study, requests=1000, **choice):
    response = study.post("model/", terms=proposal(study, **choice)["terms"], max_requests=requests, **choice)
    assert response.status_code == 202, response.content


def state(study):
    return study.lead.get(study.url + "model/").json()


def leaderboard(client, url=SET):
    """By measure, then by system."""
    found = {}
    for system, scores in client.get(url + "scores/").json()["systems"].items():
        for measure, cell in scores.items():
            if cell and cell["score"] is not None and measure not in ("bleu", "chrf"):
                found.setdefault(measure, {})[system] = cell["score"]
    return found

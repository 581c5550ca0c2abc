from tests.annotations.sessions.helpers import SYSTEMS, Rater, example_of, output, system_of

PAGE, REST = "/tasks/mt/judged/judge-check/", "/api/v1/tasks/mt/sets/judged/judge-check/"
SIZE = 60
# What the judge adds to the truth: it favours Narwhal, the middle system, by enough to put it first.
KINDNESS = (0, 25, 0)


def truth(example, system):
    """Over the set, the three systems have the means 54.5, 44.5 and 34.5."""
    return 40 - 10 * system + example % 30


def judged(example, system):
    return truth(example, system) + KINDNESS[system]


def judged_set(judge=judged, document=lambda example: "", **more):
    """A table with the score `critic`, and with one more for each further function of an example and a system."""
    scores = {"critic": judge, **more}
    rows = [["id", "document", "source", "system", "prediction", *(f"score_{name}" for name in scores)]]
    for place, system in enumerate(SYSTEMS):
        for n in range(SIZE):
            values = (score(n, place) for score in scores.values())
            cells = [n, document(n), f"source {n}", system, output(n, place)]
            rows.append([*cells, *("" if value is None else value for value in values)])
    return {"judged.tsv": "".join("\t".join(map(str, row)) + "\n" for row in rows)}


def start_check(client, **wish):
    response = client.post(REST + "new/", {"judge": "critic", **wish}, format="json")
    assert response.status_code == 201, response.content
    return response.json()


def rater_in(session, client):
    return Rater(client, f"/api/v1/sessions/{session['id']}/")


def rate(rater, score=truth, count=1000):
    """Returns the example and the system of each item."""
    done = []
    while len(done) < count and (item := rater.next()):
        done.append((example_of(item["text"]), system_of(item["text"])))
        response = rater.submit(item, response={"score": score(*done[-1])})
        assert response.status_code == 200, response.content
    return done


def report(client, **query):
    response = client.get(REST, {"judge": "critic", **query})
    assert response.status_code == 200, response.content
    return response.json()


def corrected(found):
    return {name: each["corrected"] and each["corrected"]["score"] for name, each in found["systems"].items()}

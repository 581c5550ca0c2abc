from urllib.parse import urlsplit

SET = "/api/v1/tasks/mt/sets/ferry/"
PAGE = "/tasks/mt/ferry/"


def get(client, route, **params):
    response = client.get(SET + route, params or None)
    assert response.status_code == 200, response.text
    return response.json()


def indexes(client, **params):
    return [row["index"] for row in get(client, "examples/", page_size=1000, **params)["results"]]


def opened(client, url):
    """The examples that a link to the examples page lists, in its order."""
    address = urlsplit(url)
    assert address.path == f"{PAGE}examples/"
    return [row["index"] for row in get(client, f"examples/?{address.query}&page_size=1000")["results"]]

def test_no_request_is_prefilled_with_a_value_that_nobody_chose(api):
    """The API browser makes up a value for each field that has neither an example nor a default."""
    schema = api("manager").get("/api/v1/schema/").json()
    bodies = {
        f"{method} {path}": next(iter(operation["requestBody"]["content"].items()))
        for path, operations in schema["paths"].items()
        for method, operation in operations.items()
        if "requestBody" in operation
    }
    made_up = []
    for route, (media_type, body) in bodies.items():
        shape = schema["components"]["schemas"].get(body["schema"].get("$ref", "").rpartition("/")[2], {})
        for name, field in shape.get("properties", {}).items():
            if not ("example" in body if media_type == "application/json" else field.keys() & {"example", "default"}):
                made_up.append(f"{route} {name}")
    assert made_up == []
    session = bodies["post /api/v1/sessions/"][1]["example"]
    assert (session["name"], session["blind"], "slice" in session) == ("", True, False)

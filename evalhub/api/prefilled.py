"""What the API browser fills in. Left to itself, it sends the word "string" in every field, optional ones too."""

from typing import Any

from drf_spectacular.generators import SchemaGenerator

Json = dict[str, Any]

_EMPTY = {"string": "", "array": []}


class SchemaWithExamples(SchemaGenerator):
    """A request starts with only its required fields and its defaults."""

    def get_schema(self, request: Any = None, public: bool = False) -> Json:
        schema: Json = super().get_schema(request, public)
        components = schema["components"]["schemas"]
        operations = (operation for path in schema["paths"].values() for operation in path.values())
        for operation in operations:
            for media_type, body in operation.get("requestBody", {}).get("content", {}).items():
                shape = components.get(body["schema"].get("$ref", "").rpartition("/")[2], {})
                if "properties" in shape and media_type == "application/json":
                    body["example"] = _example(shape, components)
                elif "properties" in shape:
                    _empty_inputs(shape)
        return schema


def _example(shape: Json, components: Json) -> Json:
    fields = shape["properties"]
    needed = fields if len(fields) == 1 else shape.get("required", ())
    return {
        name: field["default"] if "default" in field else _blank(field, components)
        for name, field in fields.items()
        if name in needed or "default" in field
    }


def _blank(field: Json, components: Json) -> Any:
    for option in field.get("allOf", [field]):
        field = components[option["$ref"].rpartition("/")[2]] if "$ref" in option else field
    if "enum" in field:
        return field["enum"][0]
    blanks = {**_EMPTY, "integer": field.get("minimum", 0), "number": field.get("minimum", 0), "boolean": True}
    return blanks.get(field.get("type", ""), {})


def _empty_inputs(shape: Json) -> None:
    """A form has an input for every field, so each is given an empty example."""
    for field in shape["properties"].values():
        if "default" not in field and field.get("type") in _EMPTY:
            field["example"] = _EMPTY[field["type"]]

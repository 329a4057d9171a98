"""Holds a route's answers to what /openapi.json says of them."""

from functools import cache

from jsonschema_rs import Draft202012Validator
from starlette.routing import compile_path


def as_documented(server, response):
    """The response's JSON. It must fit the schema of its route and status, with no other field."""
    document, request = _closed_document(server.client), response.request
    [operations] = [
        operations
        for path, operations in document["paths"].items()
        if compile_path(path)[0].match(request.url.path)
    ]
    documented = operations[request.method.lower()]["responses"][str(response.status_code)]
    schema = documented["content"]["application/json"]["schema"]
    Draft202012Validator(schema | {"components": document["components"]}).validate(response.json())
    return response.json()


@cache
def _closed_document(client):
    document = client.get("/openapi.json").json()
    for schema in document["components"]["schemas"].values():
        if "properties" in schema:
            schema.setdefault("additionalProperties", False)
    return document

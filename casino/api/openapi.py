"""The OpenAPI schema, built from the routes' annotations.

drf-spectacular cannot build it: it drops the body of a DELETE, and names no TypedDict or generic type.
"""

import inspect
import operator
import re
from functools import cache, reduce
from types import UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from django.conf import settings
from django.http import HttpResponseBase

from casino.api.components import Schema, describe
from casino.api.routes import PREFIX, ROUTES, Route
from casino.core import idempotency, problems

ID_PATTERN = "[A-Za-z0-9_-]{1,64}"
_DESCRIPTION = (
    "Amounts are integers of the minor unit, times are RFC 3339 in UTC, and ids are opaque. Unknown fields are refused."
    " A route that changes something honours `Idempotency-Key`. Errors are RFC 9457 problem documents."
)


@cache
def document() -> Schema:
    types: dict[Any, Any] = {"problem": problems.Problem}
    for route in ROUTES:
        types |= {(route, "answer"): _answer_type(route), (route, "body"): route.hints.get("body")}
    schemas, named = describe(types)
    paths: dict[str, Schema] = {}
    for route in ROUTES:
        paths.setdefault(PREFIX + route.path, {})[route.method.lower()] = _operation(route, schemas)
    return {
        "openapi": "3.1.0",
        "info": {"title": "Casino API", "version": "1", "description": _DESCRIPTION},
        **({"servers": [{"url": settings.FORCE_SCRIPT_NAME}]} if settings.FORCE_SCRIPT_NAME else {}),
        "paths": paths,
        "components": {
            "schemas": named,
            "securitySchemes": {
                "playerToken": {"type": "http", "scheme": "bearer", "description": "From a login."},
                "apiKey": {"type": "http", "scheme": "bearer", "description": "From `casino create_key`."},
            },
        },
    }


def _answer_type(route: Route) -> Any:
    """The JSON that a route answers, if it can. `Annotated[dict, Model]` stands for the model."""
    hint = route.hints["return"]
    if get_origin(hint) is Annotated:
        return get_args(hint)[1]
    options = get_args(hint) if get_origin(hint) in (Union, UnionType) else [hint]
    json_options = [o for o in options if not (inspect.isclass(o) and HttpResponseBase in o.__mro__)]
    return reduce(operator.or_, json_options) if json_options else None


def _operation(route: Route, schemas: dict[Any, Schema]) -> Schema:
    summary, _, description = " ".join((inspect.getdoc(route.handler) or "").split()).partition(". ")
    content = {"application/json": {"schema": schemas[route, "answer"]}} if _answer_type(route) else {}
    for media in route.other_media:
        if media.startswith("text/"):
            content[media] = {"schema": {"type": "string"}}
        else:
            # A generator reads the first type that it knows, and a file is sent unless JSON is asked for.
            content = {media: {"schema": {"type": "string", "format": "binary"}}, **content}
    refusal, codes = {problems.CONTENT_TYPE: {"schema": schemas["problem"]}}, problems.codes_by_status()
    operation: Schema = {
        "operationId": route.handler.__name__,
        "summary": summary.rstrip("."),
        "description": description,
        "tags": [": ".join(route.handler.__module__.split(".")[-2:]).replace("_", " ")],
        "security": _security(route),
        "parameters": _parameters(route),
        "responses": {
            str(route.status): {"description": "Success.", "content": content},
            **{
                str(s): {"description": ", ".join(codes[s]), "content": refusal}
                for s in _refusal_statuses(route)
            },
        },
    }
    if route.may_be_pending:
        pending = {"application/json": content["application/json"]}
        operation["responses"]["202"] = {"description": "Not done yet.", "content": pending}
    if body := route.hints.get("body"):
        operation["requestBody"] = {
            "required": any(field.is_required() for field in body.model_fields.values()),
            "content": {"application/json": {"schema": schemas[route, "body"]}},
        }
    return operation


def _security(route: Route) -> list[dict[str, list[str]]]:
    by_access: dict[str, list[dict[str, list[str]]]] = {
        "anonymous": [],
        "public": [{}, {"playerToken": []}],
        "player": [{"playerToken": []}],
    }
    return by_access.get(route.access, [{"apiKey": []}])


def _parameters(route: Route) -> list[Schema]:
    parameters = [
        _parameter(name, "path", {"type": "string", "pattern": f"^{ID_PATTERN}$"}, required=True)
        for name in re.findall(r"{(\w+)}", route.path)
    ]
    if query := route.hints.get("query"):
        schema = query.model_json_schema()
        for name, field in schema["properties"].items():
            # A query has no null: the parameter is left out instead.
            options = [option for option in field.get("anyOf", []) if option != {"type": "null"}]
            plain = options[0] if len(options) == 1 else field
            parameters.append(_parameter(name, "query", plain, required=name in schema.get("required", ())))
    if route.is_command:
        key = {"type": "string", "minLength": 1, "maxLength": idempotency.MAX_KEY_LENGTH}
        parameters.append(_parameter(idempotency.HEADER, "header", key, required=route.key_required))
    if "text/event-stream" in route.other_media:
        parameters.append(
            _parameter("Last-Event-ID", "header", {"type": "integer", "minimum": 0}, required=False)
        )
    return parameters


def _parameter(
    name: str, place: Literal["path", "query", "header"], schema: Schema, *, required: bool
) -> Schema:
    return {"name": name, "in": place, "required": required, "schema": schema}


def _refusal_statuses(route: Route) -> list[int]:
    statuses = [400, 401, 403, 404, 409, 429, 503]
    if route.method != "GET":
        statuses.append(413)
    if route.is_command:
        statuses.append(422)
    return sorted(statuses)

"""The OpenAPI schema's named types. pydantic describes them, in a form that client generators can use."""

import operator
import re
from collections.abc import Mapping
from functools import reduce
from typing import Any

from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema, NoDefault

from casino.core import problems
from casino.serializers.events import WITHOUT_DATA
from games.engine.codec import EVENT_CLASSES

Schema = dict[str, Any]

_REFERENCE = "#/components/schemas/{model}"


class _ForGenerators(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: object) -> bool:
        # A generator names a class after each title, and fields share their names.
        return False

    def get_default_value(self, schema: object) -> Any:
        # openapi-typescript makes a field that has a default required.
        return NoDefault

    def normalize_name(self, name: str) -> str:
        """Turn `Page[Player]` into `PlayerPage`."""
        generic, _, arguments = name.partition("[")
        return "".join(word[0].upper() + word[1:] for word in re.findall(r"\w+", f"{arguments} {generic}"))


def describe(types: Mapping[Any, Any]) -> tuple[dict[Any, Schema], dict[str, Schema]]:
    """Return the schema of each type under its key, and the named schemas that they refer to."""
    values = problems.types_of_values()
    every_type = {
        **types,
        **{("event", name): event for name, event in EVENT_CLASSES.items() if name != WITHOUT_DATA},
        **{("value", name): reduce(operator.or_, by_code.values()) for name, by_code in values.items()},
    }
    # One mode for all, so that a type has one name. Answers always carry the fields that have defaults.
    found, definitions = TypeAdapter.json_schemas(
        [(key, "validation", TypeAdapter(kind)) for key, kind in every_type.items() if kind],
        ref_template=_REFERENCE,
        schema_generator=_ForGenerators,
    )
    schemas = {key: schema for (key, _), schema in found.items()}
    named = definitions["$defs"]
    for name, by_code in values.items():
        sent_with = {"description": f"Sent with {', '.join(sorted(by_code))}."}
        named["Problem"]["properties"].setdefault(name, schemas["value", name] | sent_with)
    named |= _event_types(named["PublicEvent"], schemas)
    return schemas, {name: schema | {"title": name} for name, schema in named.items()}


def _event_types(event: Schema, schemas: dict[Any, Schema]) -> dict[str, Schema]:
    """Return a schema for each type of event, and `PublicEvent` as a choice between them."""
    types = {}
    for name in EVENT_CLASSES:
        own = {"type": {"const": name}, "data": schemas.get(("event", name), {"type": "object"})}
        # Each repeats the common fields, since openapi-python-client ignores those beside a `oneOf`.
        schema = {"type": "object", "properties": event["properties"] | own, "required": event["required"]}
        types[name.title().replace("_", "") + "Event"] = schema
    choice = [{"$ref": _REFERENCE.format(model=name)} for name in types]
    return types | {"PublicEvent": event | {"oneOf": choice}}

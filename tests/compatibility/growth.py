"""What a client of an earlier release would miss in a later one."""

PROSE = {"description", "summary", "title", "examples", "tags", "info"}
NARROWING = {"const", "enum", "pattern", "format", "multipleOf"}
LOWER_BOUNDS = {"minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties"}
UPPER_BOUNDS = {"maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties"}


def lost_from_answer(old, new, place=""):
    """Objects may gain fields. Everything else must be the same."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old:
            yield from lost_from_answer(old[key], new.get(key, KeyError), f"{place}/{key}")
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, pair in enumerate(zip(old, new, strict=True)):
            yield from lost_from_answer(*pair, f"{place}/{index}")
    elif old != new:
        yield place


def lost_from_schema(old, new):
    return list(_lost(_inlined(old["paths"], old), _inlined(new["paths"], new), ""))


def _inlined(node, document, *, names=False):
    """Without references or prose. With `names`, the keys are the names of fields."""
    if isinstance(node, list):
        return [_inlined(item, document) for item in node]
    if not isinstance(node, dict):
        return node
    if "$ref" in node:
        return _inlined(document["components"]["schemas"][node["$ref"].rpartition("/")[2]], document)
    return {
        key: _inlined(value, document, names=key == "properties" and not names)
        for key, value in node.items()
        if names or key not in PROSE
    }


def _lost(old, new, place):
    is_input = "/requestBody" in place or "/parameters" in place
    if isinstance(old, dict) and isinstance(new, dict):
        is_keyword = not place.endswith("/properties")
        for key, value in old.items():
            # A field's default is left out of the schema, for the sake of client generators.
            if key == "default" and key not in new and is_keyword and "/parameters" not in place:
                continue
            if is_input and key in LOWER_BOUNDS | UPPER_BOUNDS | {"required"} and not isinstance(value, dict):
                continue
            # Like an enum, a format's version may gain a value.
            if key == "maximum" and place.endswith("/properties/version") and new.get(key, value) >= value:
                continue
            if is_input and key in NARROWING and key not in new and is_keyword:
                continue
            yield from _lost(value, new.get(key, KeyError), f"{place}/{key}")
        if is_input and is_keyword:
            yield from (f"{place}/{key}" for key in new if _asks_more(key, old.get(key), new[key]))
    elif isinstance(old, list) and isinstance(new, list):
        for index, item in enumerate(old):
            if all(any(_lost(item, candidate, f"{place}/{index}")) for candidate in new):
                yield f"{place}/{index}"
        if place.endswith("/parameters"):
            required = {parameter["name"] for parameter in new if parameter["required"]}
            yield from (f"{place}/{name}" for name in required - {parameter["name"] for parameter in old})
    elif old != new:
        yield place


def _asks_more(key, old, new):
    if key == "required":
        return set(new) - set(old or ()) if isinstance(new, list) else new and not old
    if key in LOWER_BOUNDS:
        return old is None or new > old
    if key in UPPER_BOUNDS:
        return old is None or new < old
    return key in NARROWING and old is None

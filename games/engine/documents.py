"""Strict reading of JSON that comes from outside."""

import codecs
import json
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError

from fairness.shuffle import MAX_CLIENT_SEED_LENGTH, check_client_seed
from games.engine.errors import Invalid, TooLarge
from games.engine.settlement import RakeStep
from games.engine.stakes import MAX_STAKE

MAX_DOCUMENT_BYTES = 64 * 1024
MAX_DEPTH = 32

_UNKNOWN_FIELD = ("extra_forbidden", "unexpected_keyword_argument")
_SLUG = r"^[a-z0-9][a-z0-9_-]{0,63}$"
_SERVER_SEED = r"^[0-9a-f]{64}$"
ONE_LINE = r"^[^\x00-\x1f\x7f]+$"
_PATTERNS_IN_WORDS = {
    _SLUG: "Use 1 to 64 of a to z, digits, - and _, starting with a letter or digit",
    _SERVER_SEED: "Use 64 hex digits, in lower case",
    ONE_LINE: "Use one line of text, without tabs or control characters",
}


class Document(BaseModel):
    """Refuses unknown fields, and `10.0`, `"10"` or `true` for an integer."""

    model_config = ConfigDict(strict=True, extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)


D = TypeVar("D", bound=Document)

Cents = Annotated[int, Field(ge=0, le=MAX_STAKE)]
Slug = Annotated[str, Field(pattern=_SLUG)]
ClientSeed = Annotated[
    str, Field(min_length=1, max_length=MAX_CLIENT_SEED_LENGTH), AfterValidator(check_client_seed)
]
ServerSeed = Annotated[str, Field(pattern=_SERVER_SEED)]
Nonce = Annotated[int, Field(ge=0, lt=2**63)]


class RakeLine(Document):
    """The rake on a round whose total bet is `from` cents or more."""

    start: Cents = Field(alias="from")
    rake: Cents

    def step(self) -> RakeStep:
        return RakeStep(self.start, self.rake)


def rake_lines(chart: tuple[RakeStep, ...]) -> list[dict[str, int]]:
    return [{"from": step.start, "rake": step.rake} for step in chart]


def read_document(kind: type[D], text: str | bytes, max_bytes: int = MAX_DOCUMENT_BYTES) -> D:
    """The document in this JSON text. Whatever is wrong with it is raised as a `Refusal`."""
    data = text.encode(errors="surrogatepass") if isinstance(text, str) else text
    if len(data) > max_bytes:
        raise TooLarge(f"The JSON is over {max_bytes // 1024} KiB.")
    data = data.removeprefix(codecs.BOM_UTF8)
    _check_json(data)
    try:
        return kind.model_validate_json(data)
    except ValidationError as error:
        problems = problems_by_field(error)
        raise Invalid(next(iter(problems)), summarise(problems)) from None


def _check_json(data: bytes) -> None:
    too_deep = TooLarge(f"The JSON is nested more than {MAX_DEPTH} levels deep.")
    try:
        value = _DECODER.decode(data.decode())
    except RecursionError:
        raise too_deep from None
    except UnicodeDecodeError:
        raise Invalid("body", "The text is not valid UTF-8.") from None
    except json.JSONDecodeError as error:
        if b"\0" in data:
            raise Invalid("body", "This is not JSON: it has zero bytes, as UTF-16 does. Use UTF-8.") from None
        line = f"line {error.lineno}, " if error.lineno > 1 else ""
        raise Invalid("body", f"This is not JSON: {error.msg} ({line}character {error.colno}).") from None
    except ValueError:
        raise Invalid("body", "A number has too many digits.") from None
    if _is_too_deep(value):
        raise too_deep
    if not isinstance(value, dict):
        raise Invalid("body", "Expected a JSON object.")


def _is_too_deep(value: object) -> bool:
    level: list[Any] = [value] if isinstance(value, dict | list) else []
    for _ in range(MAX_DEPTH):
        children = (item for node in level for item in (node.values() if isinstance(node, dict) else node))
        level = [child for child in children if isinstance(child, dict | list)]
        if not level:
            return False
    return True


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    # With a repeated field, a person could read one value while the program checks the other.
    fields: dict[str, Any] = {}
    for name, value in pairs:
        if name in fields:
            raise Invalid("body", f"The field {name[:64]!r} appears twice.")
        fields[name] = value
    return fields


_DECODER = json.JSONDecoder(object_pairs_hook=_without_repeats)


def problems_by_field(error: ValidationError) -> dict[str, list[str]]:
    """Each mistake under its dotted path. The input itself is left out, since it may be a password."""
    problems: dict[str, list[str]] = {}
    for problem in error.errors(include_url=False, include_input=False):
        field = ".".join(str(part)[:64] for part in problem["loc"]) or "body"
        message = "Unknown field" if problem["type"] in _UNKNOWN_FIELD else problem["msg"]
        message = _PATTERNS_IN_WORDS.get(problem.get("ctx", {}).get("pattern", ""), message)
        problems.setdefault(field, []).append(message.removeprefix("Value error, ").rstrip(".") + ".")
    return problems


def summarise(problems: dict[str, list[str]]) -> str:
    return " ".join(f"{field}: {messages[0]}" for field, messages in list(problems.items())[:5])

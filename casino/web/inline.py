"""Joins the client's modules into one script, for the page that must work as a single saved file.

It reads only what those modules use: `import { a, b as c } from "./x.js";`, and `export` before a declaration.
"""

import posixpath
import re
from pathlib import Path

STATIC = Path(__file__).with_name("static") / "web"

_IMPORT = re.compile(r'^import (\{[\w\s,]+\}) from "(\.[^"]+)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:async )?(?:function|const|class) (\w+))", re.MULTILINE)
_UNREADABLE = re.compile(r"^(?:import|export)\b.*|(?i:</script|<!--)", re.MULTILINE)


def one_script(entry: str, root: Path = STATIC) -> str:
    """Each module keeps its own scope, and comes after those that it imports."""
    scopes: dict[str, str] = {}

    def add(name: str) -> None:
        def link(found: re.Match[str]) -> str:
            imported = posixpath.normpath(posixpath.join(posixpath.dirname(name), found[2]))
            if imported not in scopes:
                add(imported)
            return f'const {found[1].replace(" as ", ": ")} = modules["{imported}"];'

        source = _IMPORT.sub(link, (root / name).read_text(encoding="utf-8"))
        exported = ", ".join(found[2] for found in _EXPORT.finditer(source))
        source = _EXPORT.sub(r"\1", source)
        if unreadable := _UNREADABLE.search(source):
            raise ValueError(f"{name} cannot be put inside a page: {unreadable[0]}")
        scopes[name] = f'modules["{name}"] = (() => {{\n{source}\nreturn {{ {exported} }};\n}})();\n'

    add(entry)
    return "\n".join(["\nconst modules = {};\n", *scopes.values()])


def one_style(*names: str) -> str:
    return "\n".join((STATIC / name).read_text(encoding="utf-8") for name in names)

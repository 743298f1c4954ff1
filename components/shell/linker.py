"""Joins an ES module and all that it imports into one script, so that serving needs no Node.

It reads only what eslint.config.js allows, as Prettier lays it out: imports by name, and `export`
before a declaration.
"""

import re
from pathlib import Path

_IMPORT = re.compile(r'^import (?:(\{[^}]*\}) from )?"([^"]+)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export (?=(?:async )?(?:const|function|class) (\w+))", re.MULTILINE)
_COMMENT = re.compile(r"^ *(//.*|/\*\*(?:(?!\*/)[\s\S])*\*/)\n", re.MULTILINE)


def link(entry: Path) -> str:
    """Modules run once each, in the order in which a browser would run them."""
    names: dict[Path, str] = {}
    scripts = []

    def add(path: Path, importers: tuple[Path, ...]) -> str:
        if path in importers:
            raise ValueError(f"Imports go round: {' > '.join(p.name for p in (*importers, path))}")
        if path in names:
            return names[path]

        def imported(found: re.Match[str]) -> str:
            module = add((path.parent / found[2]).resolve(), (*importers, path))
            return f"const {found[1].replace(' as ', ': ')} = {module};" if found[1] else ""

        source = _IMPORT.sub(imported, _COMMENT.sub("", path.read_text("utf-8")))
        exports = ", ".join(_EXPORT.findall(source))
        name = names[path] = f"${path.stem}{len(names)}"
        scripts.append(
            f"const {name} = (() => {{\n{_EXPORT.sub('', source)}return {{ {exports} }};\n}})();"
        )
        return name

    add(entry.resolve(), ())
    return "\n".join(['(() => {\n"use strict";', *scripts, "})();\n"])

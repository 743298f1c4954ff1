"""The source text that a compiled function is built from, found by following its names.

The unit is a top-level statement, so an edit elsewhere in a file changes nothing here. Annotations
are followed too: they lead to the named tuples whose layout is compiled in.
"""

import ast
import hashlib
import time
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from importlib.util import resolve_name
from pathlib import Path

from .. import IMPORTED_AT

ROOT = Path(__file__).parents[2]
EVERYTHING = "*"

Reference = tuple[str, str]  # a module, and a name in it or EVERYTHING


class UnknownSourceError(Exception):
    """The files on disk do not tell what code this process runs."""


def sources_of(references: list[Reference]) -> tuple[list[str], list[str]]:
    """Return the statements that define some names and all that those use, and their modules.

    This module is among them, since the answer depends on it too.
    """
    waiting, seen, texts = list(references), set(references), set()
    while waiting:
        module, name = waiting.pop()
        for text, uses in _definitions(module, name):
            texts.add(f"{module}\n{text}")
            waiting += uses - seen
            seen |= uses
    return sorted(texts), sorted({__name__, *(module for module, _ in seen)})


@cache
def checksum(module: str) -> str:
    return hashlib.sha256(_source(module)[0].encode()).hexdigest()


def in_engine(module: str) -> bool:
    """Say whether a module can be part of a kernel. The cache itself cannot."""
    return module.partition(".")[0] == "engine" and not module.startswith(__package__)


def _file_of(module: str) -> Path | None:
    stem = ROOT.joinpath(*module.split("."))
    return next(filter(Path.is_file, [stem.with_suffix(".py"), stem / "__init__.py"]), None)


@cache
def _source(module: str) -> tuple[str, str]:
    """Return a module's text and its package."""
    if (path := _file_of(module)) is None:
        raise UnknownSourceError(module)
    source = path.read_text("utf-8")
    # After an upgrade under a running process, old code must not be filed under the new text.
    if IMPORTED_AT <= path.stat().st_mtime <= time.time():
        raise UnknownSourceError(module)
    return source, module if path.stem == "__init__" else module.rpartition(".")[0]


@cache
def _parsed(module: str) -> tuple[list[str], str, dict[str, list[ast.stmt]]]:
    """Return a module's lines, its package, and the statements that may affect each name."""
    source, package = _source(module)
    statements = defaultdict(list)
    for statement in ast.parse(source).body:
        for name in {EVERYTHING, *_affected(statement)}:
            statements[name].append(statement)
    return source.split("\n"), package, statements


def _affected(statement: ast.stmt) -> Iterator[str]:
    match statement:
        case ast.FunctionDef() | ast.ClassDef():
            yield statement.name
            # As in `@overload(name)`.
            for decorator in statement.decorator_list:
                if isinstance(decorator, ast.Call):
                    yield from (one.id for one in decorator.args if isinstance(one, ast.Name))
        case ast.Assign():
            for target in statement.targets:
                yield from _names(target)
        case ast.AnnAssign():
            yield from _names(statement.target)
        case _:
            yield from _names(statement)


def _names(tree: ast.AST) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Name):
            yield node.id
        elif isinstance(node, ast.alias):
            yield _bound(node)


def _bound(alias: ast.alias) -> str:
    return alias.asname or alias.name.partition(".")[0]


@cache
def _definitions(module: str, name: str) -> list[tuple[str, set[Reference]]]:
    """Return the text of each statement that affects a name, with the names that it uses."""
    lines, package, statements = _parsed(module)
    found = []
    for statement in statements.get(name, []):
        if isinstance(statement, ast.Import | ast.ImportFrom):
            for alias in statement.names:
                if name in (EVERYTHING, _bound(alias)):
                    origin = _origin(statement, alias, package)
                    uses = {origin} if in_engine(origin[0]) else set()
                    found.append((f"{_bound(alias)} is {origin}", uses))
            continue
        first = min(node.lineno for node in [statement, *getattr(statement, "decorator_list", [])])
        text = "\n".join(lines[first - 1 : statement.end_lineno])
        found.append((text, set(_used(statement, module, package))))
    return found


def _used(statement: ast.stmt, module: str, package: str) -> Iterator[Reference]:
    for node in ast.walk(statement):
        if isinstance(node, ast.Name):
            yield module, node.id
        elif isinstance(node, ast.Import | ast.ImportFrom):
            origins = (_origin(node, alias, package) for alias in node.names)
            yield from (origin for origin in origins if in_engine(origin[0]))


def _origin(statement: ast.Import | ast.ImportFrom, alias: ast.alias, package: str) -> Reference:
    if isinstance(statement, ast.Import):
        return alias.name, EVERYTHING
    module = resolve_name("." * statement.level + (statement.module or ""), package)
    if in_engine(module) and _file_of(f"{module}.{alias.name}"):
        return f"{module}.{alias.name}", EVERYTHING
    return module, alias.name

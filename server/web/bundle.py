"""Joins the page's modules into one, so that a browser needs one request instead of forty.

Each module becomes a block of its own, in the order of their imports. That is enough for the way
our modules are written: with named imports and exports, and no cycles. The libraries in `vendor/`
may be written in any way, so they stay modules.
"""

import posixpath
import re
from collections.abc import Mapping
from graphlib import TopologicalSorter

_IMPORT = re.compile(r'^import (?:(\{[^}]*\})|\* as (\w+)) from "([^"]+)";', re.MULTILINE)
_EXPORT = re.compile(r"^export (?=(?:const|class|(?:async )?function\*?) (\w+))", re.MULTILINE)
_VENDOR_ON_DEMAND = re.compile(r'import\("[./]+vendor/')
_ANY_OTHER = re.compile(r"^(?:import|export) .*", re.MULTILINE)


def bundle(sources: Mapping[str, bytes], entry: str) -> bytes:
    """Raises ValueError for a cycle, or for a form of import or export that it cannot join."""
    blocks: dict[str, str] = {}
    imports: dict[str, list[str]] = {}
    wanted = [entry]
    while wanted:
        if (name := wanted.pop()) in blocks:
            continue
        if name.startswith("vendor/"):
            blocks[name], imports[name] = f'import * as {_variable(name)} from "./{name}";', []
        else:
            blocks[name], imports[name] = _as_block(name, sources[name].decode())
            wanted += imports[name]
    return "\n".join(blocks[name] for name in TopologicalSorter(imports).static_order()).encode()


def _as_block(name: str, source: str) -> tuple[str, list[str]]:
    """The module's code, and the names of those that it imports."""
    imported = []

    def as_constant(statement: re.Match[str]) -> str:
        names, whole, path = statement.groups()
        imported.append(posixpath.normpath(posixpath.join(posixpath.dirname(name), path)))
        return f"const {whole or names.replace(' as ', ': ')} = {_variable(imported[-1])};"

    code = _EXPORT.sub("", _IMPORT.sub(as_constant, source))
    code = _VENDOR_ON_DEMAND.sub('import("./vendor/', code)
    if other := _ANY_OTHER.search(code):
        raise ValueError(f"{name} cannot be joined to the page's other modules: {other[0]}")
    variable, exports = _variable(name), ", ".join(_EXPORT.findall(source))
    return f"let {variable};\n{{\n{code}\n{variable} = {{ {exports} }};\n}}", imported


def _variable(name: str) -> str:
    return "$" + re.sub(r"\W", "_", name)

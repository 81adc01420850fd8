"""From format 1, in which all entries shared one namespace, to modules that import what they use.

The loader adds the imports to any entry that has none, as it links it. So a stored memory keeps its
files and its hash, until `migrated` writes them out.
"""

import ast
import builtins
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from skill2real_ros.memory.entry import Entry
from skill2real_ros.memory.module import (
    AMBIENT,
    LIBRARY,
    Module,
    Symbol,
    import_line,
    module_of,
    relative,
)
from skill2real_ros.memory.syntax import PACKAGE, Reference
from skill2real_ros.memory.typed_errors import with_typed_errors

_WIDTH = 100
_Edge = tuple[str, str]  # the importing module, and the imported


@dataclass(frozen=True)
class Completed:
    entry: Entry
    lines: Sequence[int]  # for each of its lines, the one of the original that it is or follows


def migrated(entries: Collection[Entry]) -> dict[str, str]:
    """Each entry's code in format 2, by path. It runs exactly as it did."""
    done = with_imports(with_typed_errors(entries), only_bare=False)
    return {each.entry.code_path: each.entry.code for each in done}


def with_imports(entries: Collection[Entry], only_bare: bool = True) -> list[Completed]:
    """Declare each entry's parameters, and import every name that it takes from elsewhere."""
    modules = [module_of(entry) for entry in entries]
    shared = shared_names(entries)
    wanted: dict[str, list[Reference]] = {}
    for entry, module in zip(entries, modules, strict=True):
        own = {*module.bindings, *entry.card.parameters}
        if module.is_bare or not only_bare:
            wanted[module.name] = [
                use for use in module.references if use.name in shared and use.name not in own
            ]
    deferred = _cycle_breakers(modules, wanted, shared)
    return [
        _completed(entry, wanted[module.name], shared, deferred)
        if module.name in wanted
        else Completed(entry, range(1, entry.code.count("\n") + 2))
        for entry, module in zip(entries, modules, strict=True)
    ]


def shared_names(entries: Collection[Entry]) -> dict[str, Symbol]:
    """What a name means to an entry that does not import it. One that is ambiguous is left out.

    Bare entries share their names as they always did, even one that the API has taken since.
    """
    ranks: list[dict[str, set[Symbol]]] = [defaultdict(set) for _ in range(6)]
    imported, private, borrowed, skills, ambient, bare = ranks  # each outranks those before it
    taken = {item.symbol for entry in entries for item in module_of(entry).imports}
    ambient |= {name: {symbol} for name, symbol in AMBIENT.items()}
    for entry in entries:
        module = module_of(entry)
        for item in module.imports:
            if item.symbol.module in LIBRARY:
                (bare if module.is_bare else imported)[item.name].add(item.symbol)
        for name in {*entry.card.parameters, *(name for name, _ in module.definitions)}:
            if module.is_bare or not hasattr(builtins, name):
                symbol = Symbol(module.name, name)
                rank = skills if name == entry.name else borrowed if symbol in taken else private
                (bare if module.is_bare else rank)[name].add(symbol)
    meanings = {name: symbols for rank in ranks for name, symbols in rank.items()}
    return {name: min(symbols) for name, symbols in meanings.items() if len(symbols) == 1}


def _cycle_breakers(
    modules: Sequence[Module], wanted: Mapping[str, list[Reference]], shared: Mapping[str, Symbol]
) -> set[_Edge]:
    """Imports that cannot stand at the top, chosen so that few functions need one of their own."""
    graph: dict[str, set[str]] = defaultdict(set)
    uses: dict[_Edge, list[Reference]] = defaultdict(list)
    for module in modules:
        graph[module.name] = {
            item.symbol.module for item in module.imports if item.statement in module.tree.body
        }
        for use in wanted.get(module.name, ()):
            uses[module.name, shared[use.name].module].append(use)

    def need(edge: _Edge) -> tuple[bool, int]:
        functions = {use.function for use in uses[edge] if not use.in_annotation}
        return None in functions, len(functions)

    deferred = set()
    for edge in sorted(uses, key=need, reverse=True):
        reached, waiting = set(), [edge[1]]
        while waiting:
            reached.add(name := waiting.pop())
            waiting += graph[name] - reached
        if edge[0] in reached and not need(edge)[0]:
            deferred.add(edge)
        else:
            graph[edge[0]].add(edge[1])
    return deferred


def _completed(
    entry: Entry, uses: list[Reference], shared: Mapping[str, Symbol], deferred: set[_Edge]
) -> Completed:
    module, lines = module_of(entry), entry.code.split("\n")
    places: dict[ast.FunctionDef | str, dict[str, Symbol]] = defaultdict(dict)
    for use in uses:
        late = "annotations" if use.in_annotation else use.function
        is_late = late and (module.name, shared[use.name].module) in deferred
        places[late if late and is_late else "top"][use.name] = shared[use.name]
    top, annotations = places.pop("top", {}), places.pop("annotations", {})
    declared = dict(module.definitions)
    parameters = {name: p for name, p in entry.card.parameters.items() if name not in declared}
    reader = "parameter"
    while module.bindings.get(reader, top.get(reader)) not in (None, AMBIENT["parameter"]):
        reader += "_"
    if parameters and reader not in module.bindings:
        top[reader] = AMBIENT["parameter"]
    if annotations and "TYPE_CHECKING" not in module.bindings:
        top["TYPE_CHECKING"] = Symbol("typing", "TYPE_CHECKING")

    added: dict[int, list[str]] = defaultdict(list)  # by the number of lines above
    for function, names in places.items():
        assert isinstance(function, ast.FunctionDef)
        _import_within(function, _statements(names, entry.layer), lines, added)
    after_docstring, after_imports = _header(module.tree)
    library = {name: symbol for name, symbol in top.items() if symbol.module in LIBRARY}
    api = {name: symbol for name, symbol in top.items() if symbol.module == PACKAGE}
    others = {name: top[name] for name in top.keys() - library.keys() - api.keys()}
    checked = [f"    {line}" for line in _statements(annotations, entry.layer, _WIDTH - 4)]
    blocks = [
        *(_statements(names, entry.layer) for names in (library, api, others)),
        checked and ["if TYPE_CHECKING:", *checked],
        [f'{name}: {p.kind.__name__} = {reader}("{name}")' for name, p in parameters.items()],
    ]
    header = [line for block in blocks if block for line in ("", *block)]
    if not after_imports or (library and after_imports > after_docstring):
        header = header[1:]
    if header and not after_imports and lines[0].strip():
        is_assignment = any(isinstance(n, ast.Assign | ast.AnnAssign) for n in module.tree.body[:1])
        header += [""] if is_assignment else ["", ""]
    added[after_imports][:0] = header
    if (annotations or _refers_forward(module)) and "annotations" not in module.bindings:
        future = ["from __future__ import annotations", ""]
        added[after_docstring][:0] = future[::-1] if after_docstring else future

    numbered: list[tuple[int, str]] = []
    for above, line in enumerate(lines):
        numbered += [*((max(above, 1), new) for new in added[above]), (above + 1, line)]
    code = "\n".join(line for _, line in numbered)
    return Completed(replace(entry, code=code), [number for number, _ in numbered])


def _header(tree: ast.Module) -> tuple[int, int]:
    """The lines that the docstring takes up, and those that it and the imports after it do."""
    docstring = imports = 0
    for node, following in zip(tree.body, tree.body[1:], strict=False):
        is_docstring = node is tree.body[0] and isinstance(node, ast.Expr)
        is_header = is_docstring or isinstance(node, ast.Import | ast.ImportFrom)
        if not is_header or node.end_lineno == following.lineno:
            break
        imports = node.end_lineno or 0
        docstring = imports if is_docstring else docstring
    return docstring, imports


def _refers_forward(module: Module) -> bool:
    """Python before 3.14 evaluates an annotation where it stands."""
    defined = dict(module.definitions)
    return any(
        use.name in defined and defined[use.name].lineno >= use.statement.lineno
        for use in module.references
        if use.in_annotation and not use.function and isinstance(use.node, ast.Name)
    )


def _import_within(
    function: ast.FunctionDef, imports: list[str], lines: list[str], added: dict[int, list[str]]
) -> None:
    first = function.body[ast.get_docstring(function) is not None]
    row = min(node.lineno for node in (first, *getattr(first, "decorator_list", ()))) - 1
    line = lines[row].encode()
    before, rest = line[: first.col_offset].decode(), line[first.col_offset :].decode()
    if before.strip():  # the body shares its line with the `def`
        lines[row] = before + "".join(imports).replace("from ", "; from ")[2:] + f"; {rest}"
        return
    while lines[row - 1].startswith(f"{before}#"):  # a comment stays with its statement
        row -= 1
    added[row] += [*(before + statement for statement in imports), ""]


def _statements(names: Mapping[str, Symbol], layer: str, width: int = _WIDTH) -> list[str]:
    """Sorted and wrapped as ruff would."""
    lines = sorted(import_line(n, s, layer) for n, s in names.items() if not s.name)
    modules: dict[str, list[str]] = defaultdict(list)
    for name in sorted(names, key=lambda n: (not n.isupper(), not n[0].isupper(), n.lower())):
        if names[name].name:
            item = import_line(name, names[name], layer).partition(" import ")[2]
            modules[relative(names[name].module, layer)].append(item)
    for module, items in sorted(modules.items()):
        line = f"from {module} import {', '.join(items)}"
        wrapped = [f"from {module} import (", *(f"    {item}," for item in items), ")"]
        lines += [line] if len(line) <= width else wrapped
    return lines

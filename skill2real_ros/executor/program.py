"""A memory's modules, linked into the one script that the sandbox runs.

Imports between entries are blanked, and a name that two modules use for different things is
renamed. Every line keeps its number.
"""

import ast
import builtins
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from skill2real_ros.executor.rules import declared_parameter, error_tests, faults, is_error, members
from skill2real_ros.memory.entry import Entry, invalid_memory
from skill2real_ros.memory.memory import Memory
from skill2real_ros.memory.migration import shared_names, with_imports
from skill2real_ros.memory.module import AMBIENT, LIBRARY, Module, Symbol, import_line, module_of
from skill2real_ros.memory.syntax import PACKAGE, edited

SCRIPT = "memory.py"
_Edits = dict[ast.AST, Sequence[str | ast.AST]]


@dataclass(frozen=True)
class Definition:
    """A function, class, constant or parameter of an entry."""

    entry: Entry
    node: ast.stmt
    label: str  # in traces: its name or, for a helper whose name others have too, ENTRY.NAME
    linked: str  # its name in the sandbox
    uses: dict[str, Symbol]  # what each name in it stands for
    on_loading: set[Symbol]  # those that it evaluates as it is defined

    @cached_property
    def text(self) -> str:
        """What it does, without comments, layout or imports."""
        parameter = self.entry.card.parameters.get(self.label.rpartition(".")[2])
        imports = r"ImportFrom\(module='[\w.]+', names=\[[\w(),=' ]+\], level=[12]\), "
        return repr(parameter.constant) if parameter else re.sub(imports, "", ast.dump(self.node))


@dataclass(frozen=True)
class Program:
    source: str  # for the type checker
    runnable: str  # the same lines, with errors told by code and `robot` naming its entry
    origins: list[str]  # for each line of the source, the file and line that it came from
    definitions: dict[Symbol, Definition]

    @cached_property
    def functions(self) -> dict[str, ast.FunctionDef]:
        """By label."""
        nodes = {definition.label: definition.node for definition in self.definitions.values()}
        return {label: node for label, node in nodes.items() if isinstance(node, ast.FunctionDef)}

    @cached_property
    def linked(self) -> dict[str, str]:
        """Each function's name in the sandbox, by label."""
        return {d.label: d.linked for d in self.definitions.values() if d.label in self.functions}

    @cached_property
    def knowing(self) -> list[str]:
        """The entries whose functions return knowledge, for `carry_out`."""
        return [
            d.label
            for d in self.definitions.values()
            if isinstance(d.node, ast.FunctionDef)
            and d.label == d.entry.name
            and not d.node.args.args
            and d.uses.get(ast.unparse(d.node.returns or d.node)) == (PACKAGE, "Knowledge")
        ]

    def knowing_with(self, names: Collection[str]) -> list[str]:
        """Those of them that serve a robot which has been taught these names."""
        cards = {d.entry.name: d.entry.card for d in self.definitions.values()}
        return [label for label in self.knowing if cards[label].is_for(names)]

    def relocate(self, message: str) -> str:
        """Give a message the entries' own names, files and line numbers."""
        pattern = rf"{re.escape(SCRIPT)}:(\d+)(:\d+)?"
        return self.renamed(re.sub(pattern, lambda match: self.origins[int(match[1]) - 1], message))

    @staticmethod
    def renamed(message: str) -> str:
        return re.sub(r"\b_\d+_(?=[^\W\d])", "", message)

    def signature(self, name: str) -> str:
        function = self.functions[name]
        assert function.returns is not None
        return f"{name}({ast.unparse(function.args)}) -> {ast.unparse(function.returns)}"


def assemble(memory: Memory) -> Program:
    """Raises if an entry breaks a rule of form."""
    try:
        return _assembled(memory)
    except (RecursionError, ValueError) as error:  # from `ast`, on code that is absurdly nested
        raise invalid_memory(f"the entries cannot be linked: {error}") from None


def _assembled(memory: Memory) -> Program:
    completed = {module_of(c.entry).name: c for c in with_imports(memory.entries.values())}
    entries = {name: each.entry for name, each in completed.items()}
    modules = {name: module_of(entry) for name, entry in entries.items()}
    origins = {
        name: [f"{each.entry.code_path}:{line}" for line in each.lines]
        for name, each in completed.items()
    }
    shared = shared_names(entries.values())
    for name, entry in entries.items():
        for node, fault in faults(entry, modules, shared):
            raise invalid_memory(f"{origins[name][getattr(node, 'lineno', 1) - 1]}: {fault}")

    scopes = {name: _scope(module) for name, module in modules.items()}
    linked = _linked_names(scopes.values())
    definitions = _definitions(entries, scopes, linked)
    typed_errors = any(is_error(symbol) for scope in scopes.values() for symbol in scope.values())
    source, runnable, lines = [], [], []
    for name in _loading_order(modules, definitions):
        entry, module = entries[name], modules[name]
        edits = _linking(entry, module, scopes[name], linked)
        source.append(edited(entry.code, module.tree, edits))
        edits |= _for_running(entry, module, scopes[name], typed_errors)
        runnable.append(edited(entry.code, module.tree, edits))
        lines += origins[name]
    runnable += [f"_robot_{name} = Robot({name!r})" for name in memory.entries]
    return Program("\n".join(source), "\n".join(runnable), lines, definitions)


def _scope(module: Module) -> dict[str, Symbol]:
    """What each of its global names stands for. Unused imports and builtins are left out."""
    bindings = module.bindings
    used = {use.name for use in module.references if use.name in bindings}
    names = used | module.assigned | dict(module.definitions).keys()
    return {name: bindings.get(name, Symbol(module.name, name)) for name in sorted(names)}


def _linked_names(scopes: Collection[Mapping[str, Symbol]]) -> dict[Symbol, str]:
    """A symbol keeps its name if it has only one, which means nothing else anywhere."""
    meanings: dict[str, set[Symbol]] = defaultdict(set)
    names: dict[Symbol, set[str]] = defaultdict(set)
    for scope in (AMBIENT, *scopes):
        for name, symbol in scope.items():
            meanings[name].add(symbol)
            names[symbol].add(name)
    linked = {}
    for number, (symbol, own) in enumerate(names.items()):
        name = min(own)
        is_free = len(own) == len(meanings[name]) == 1 and not hasattr(builtins, name)
        linked[symbol] = name if is_free else f"_{number}_{name}"
    return linked | {symbol: name for name, symbol in AMBIENT.items() if symbol.module == PACKAGE}


def _definitions(
    entries: Mapping[str, Entry],
    scopes: Mapping[str, Mapping[str, Symbol]],
    linked: Mapping[Symbol, str],
) -> dict[Symbol, Definition]:
    counts = Counter(name for entry in entries.values() for name, _ in module_of(entry).definitions)
    definitions = {}
    for entry in entries.values():
        module = module_of(entry)
        scope, own = scopes[module.name], {}
        for name, node in module.definitions:
            label = name if name == entry.name or counts[name] == 1 else f"{entry.name}.{name}"
            definition = Definition(entry, node, label, linked[scope[name]], {}, set())
            definitions[scope[name]] = own[node] = definition
        for use in module.references:
            if use.statement in own and use.name in scope:
                own[use.statement].uses[use.name] = scope[use.name]
                if use.on_loading:
                    own[use.statement].on_loading.add(scope[use.name])
    return definitions


def _loading_order(modules: Collection[str], definitions: Mapping[Symbol, Definition]) -> list[str]:
    """By layer and name, but each after those whose values or calls its constants need."""
    needs: dict[str, set[str]] = {name: set() for name in modules}
    for symbol, definition in definitions.items():
        reached = definition.on_loading & definitions.keys()
        calls = reached and any(isinstance(n, ast.Call) for n in ast.walk(definition.node))
        waiting = list(reached) if calls else []
        while waiting:
            found = (definitions.keys() & definitions[waiting.pop()].uses.values()) - reached
            reached |= found
            waiting += found
        needs[symbol.module] |= {other.module for other in reached}
    order: list[str] = []
    waiting_modules = list(modules)
    while waiting_modules:
        loaded = set(order)
        ready = (name for name in waiting_modules if needs[name] - {name} <= loaded)
        order.append(next(ready, waiting_modules[0]))
        waiting_modules.remove(order[-1])
    return order


def _linking(
    entry: Entry, module: Module, scope: Mapping[str, Symbol], linked: Mapping[Symbol, str]
) -> _Edits:
    new = {name: linked[symbol] for name, symbol in scope.items() if linked[symbol] != name}
    edits: _Edits = {}
    for use in module.references:
        if use.name in new and isinstance(use.node, ast.Name):
            edits[use.node] = [new[use.name]]
        elif use.name in new:
            text = ast.unparse(use.node)
            edits[use.node] = [re.sub(r"(?<![\w.])\w+", lambda m: new.get(m[0], m[0]), text)]
    kept: dict[ast.stmt, list[str]] = {item.statement: [] for item in module.imports}
    for item in module.imports:
        if item.symbol.module in LIBRARY and scope.get(item.name) == item.symbol:
            kept[item.statement].append(import_line(linked[item.symbol], item.symbol))
    edits |= {statement: ["; ".join(lines) or "pass"] for statement, lines in kept.items()}
    for name, statement in module.definitions:
        if call := declared_parameter(statement, module):
            edits[call] = [repr(entry.card.parameters[name].constant)]
        elif name in new and isinstance(statement, ast.FunctionDef | ast.ClassDef):
            edits[statement] = [new[name]]
    return edits


def _for_running(
    entry: Entry, module: Module, scope: Mapping[str, Symbol], typed_errors: bool
) -> _Edits:
    """Tracing callers at run time would take `finally`, through which Monty loses tracebacks."""
    edits: _Edits = {}
    errors: dict[ast.AST, str] = {}
    for use in module.references:
        symbol = scope.get(use.name)
        if symbol == (PACKAGE, "robot") and isinstance(use.node, ast.Name):
            edits[use.node] = [f"_robot_{entry.name}"]
        elif symbol and is_error(symbol):
            errors[use.node] = f"_{symbol.name}"
    if not typed_errors:
        return edits
    for test, kinds in error_tests(module):
        if not errors.keys().isdisjoint(members(kinds)):
            listed: list[str | ast.AST] = []
            for member in members(kinds):
                listed += [errors.get(member, member), ", "]
            if isinstance(test, ast.Call):
                edits[test] = ["_is(", test.args[0], ", ", *listed, ")"]
            else:
                edits[kinds] = ["_catching(", *listed, ")"]
    for node in module.nodes:
        match node:
            case ast.Attribute(value, "code" | "message" as field, ast.Load()):
                edits[node] = [f"_{field}((", value, "))"]
    return edits

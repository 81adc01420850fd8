"""The changes that search can make to a memory: new values, and a split on a measured size."""

import ast
import keyword
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

from skill2real_ros.core.types import Box
from skill2real_ros.executor.program import assemble
from skill2real_ros.executor.rules import FORBIDDEN
from skill2real_ros.learning.roles import Trial
from skill2real_ros.memory.entry import Entry, Layer
from skill2real_ros.memory.memory import Memory
from skill2real_ros.memory.module import Symbol, module_of
from skill2real_ros.skill.card import Parameter, Value

# How a skill reads each size of a Detection, and the words for more and for less of it.
_SIZES = {
    "height": ("{0}.box.top - {0}.box.bottom", "tall", "short"),
    "width": ("{0}.box.width", "wide", "narrow"),
    "length": ("{0}.box.length", "long", "small"),
}
_FACTORS = (0.6, 1.5)  # for a number that has no range
_LARGEST = 1e6
_EXACT = (ast.Subscript, ast.BinOp)
_MIN_GAP = 0.006  # metres between the two groups, below which noise could explain it


@dataclass(frozen=True)
class Tuning:
    entry: str
    name: str
    before: Value
    after: Value
    size: float  # of the change, as a share of the parameter's range

    def __str__(self) -> str:
        return f"{self.entry}: {self.name} {self.before} -> {self.after}"

    def applied(self, memory: Memory) -> Memory:
        return memory.with_files(memory.tuned(self.entry, {self.name: self.after}))


def tunings(memory: Memory, layer: Layer, *causes: str) -> Iterator[Tuning]:
    """Other values for the parameters that bear on any of some causes or, with none, for all."""
    for entry in memory.entries.values():
        for name, parameter in entry.card.parameters.items():
            if entry.layer == layer and (not any(causes) or set(causes) & set(parameter.helps)):
                for value, size in _alternatives(parameter):
                    yield Tuning(entry.name, name, parameter.value, value, size)


def _alternatives(parameter: Parameter) -> list[tuple[Value, float]]:
    """The other choices, or the values halfway and all the way to each end of the range."""
    now = parameter.value
    if parameter.range is None or isinstance(now, str):
        return [(choice, 0.5) for choice in parameter.choices or () if choice != now]
    low, high = parameter.range
    values = {parameter.kind(round(v, 4)) for v in (low, (low + now) / 2, (now + high) / 2, high)}
    return [(v, abs(v - now) / (high - low)) for v in sorted(values - {now}) if low <= v <= high]


@dataclass(frozen=True)
class Renumbering(Tuning):
    """A new value for a number that stands in an entry's code, and not on its card."""

    line: int
    columns: tuple[int, int]  # in bytes

    def applied(self, memory: Memory) -> Memory:
        entry, (start, end) = memory.entry(self.entry), self.columns
        lines = entry.code.encode().split(b"\n")
        old = lines[self.line - 1]
        lines[self.line - 1] = old[:start] + repr(self.after).encode() + old[end:]
        return memory.with_files({entry.code_path: b"\n".join(lines).decode()})


def renumberings(memory: Memory, layer: Layer, ran: Collection[str]) -> Iterator[list[Renumbering]]:
    """A smaller and a larger value for each number in what ran, or in a constant that it read.

    Left alone are 0, and a whole number that is 1, an index or part of a formula.
    """
    definitions = assemble(memory).definitions
    used = {symbol for symbol, own in definitions.items() if own.label in ran}
    used |= {read for symbol in used for read in definitions[symbol].uses.values()}
    for entry in (entry for entry in memory.entries.values() if entry.layer == layer):
        for statement in ast.parse(entry.code).body:
            match statement:
                case ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name)):
                    is_used = Symbol(module_of(entry).name, name) in used
                case ast.FunctionDef(name):
                    own = definitions.get(Symbol(module_of(entry).name, name))
                    is_used = own is not None and own.label in ran
                case _:
                    is_used = False
            nodes = list(ast.walk(statement)) if is_used else []
            exact = {own for n in nodes if isinstance(n, _EXACT) for own in ast.walk(n)}
            for node in nodes:
                match node:
                    case ast.Constant(float(value)) if 0 < value < _LARGEST:
                        yield [_renumbered(entry.name, node, value, by) for by in _FACTORS]
                    case ast.Constant(int(value)) if 1 < value < _LARGEST and node not in exact:
                        yield [_renumbered(entry.name, node, value, by) for by in _FACTORS]


def _renumbered(entry: str, node: ast.Constant, value: float, factor: float) -> Renumbering:
    name = f"line {node.lineno}, column {node.col_offset + 1},"
    after = round(value * factor) if isinstance(value, int) else float(f"{value * factor:.3g}")
    columns = node.col_offset, node.end_col_offset or 0
    return Renumbering(entry, name, value, after, abs(factor - 1), node.lineno, columns)


@dataclass(frozen=True)
class Split:
    """A tuning that holds only for things above, or below, some size."""

    tuning: Tuning
    argument: str  # a Detection that the entry's function takes
    measure: str
    threshold: float
    above: bool

    def __str__(self) -> str:
        return f"{self.tuning} when the {self.argument} is {self._word}"

    @property
    def _word(self) -> str:
        return _SIZES[self.measure][1 if self.above else 2]

    def applied(self, memory: Memory) -> Memory:
        """Two new parameters, the value and the threshold, and two lines that choose."""
        entry, old = memory.entry(self.tuning.entry), self.tuning.name
        new, limit = f"{old}_IF_{self._word.upper()}", f"{old}_{self._word.upper()}_LIMIT"
        parameter = entry.card.parameters[old]
        where = f"the {self.argument}'s {self.measure} is {'over' if self.above else 'under'}"
        added = {
            new: parameter.model_copy(
                update={"value": self.tuning.after, "meaning": f"{old} if {where} {limit}."}
            ),
            limit: Parameter(
                value=self.threshold,
                range=(round(0.6 * self.threshold, 4), round(1.4 * self.threshold, 4)),
                meaning=f"Metres of {self.measure} that decide between {old} and {new}.",
            ),
        }
        card = entry.card.model_copy(update={"parameters": entry.card.parameters | added})
        size = _SIZES[self.measure][0].format(self.argument)
        local, test = (_unused(entry, name) for name in (old.lower(), f"is_{self._word}"))
        choice = [
            f"{test} = {size} {'>' if self.above else '<'} {limit}",
            f"{local} = {new} if {test} else {old}",
        ]
        code = _chosen_first(entry.code, entry.name, old, local, choice)
        if old in module_of(entry).bindings:  # or else the loader's job
            code = _declared_after(code, old, added)
        return memory.with_files({entry.code_path: code} | memory.carded(entry.name, card))


def find_split(
    memory: Memory, tuning: Tuning, mended: Sequence[Trial], broken: Sequence[Trial]
) -> Split | None:
    """The size that parts the episodes that a tuning mends from those that it breaks."""
    entry = memory.entry(tuning.entry)
    function = _function(entry.code, entry.name)
    found: list[tuple[float, Split]] = []
    for argument in _things(function) if _can_split(memory, entry, tuning.name) else ():
        key = f"{entry.name}.{argument}"
        if not mended or not broken or any(key not in t.sizes for t in (*mended, *broken)):
            continue
        for measure, (_, *words) in _SIZES.items():
            if any(f"{tuning.name}_IF_{word.upper()}" in entry.card.parameters for word in words):
                continue
            good, bad = ([_size(t.sizes[key], measure) for t in ts] for ts in (mended, broken))
            for above, low, high in ((True, max(bad), min(good)), (False, max(good), min(bad))):
                if high - low > _MIN_GAP:
                    split = Split(tuning, argument, measure, round((low + high) / 2, 3), above)
                    found.append(((high - low) / high, split))
    return max(found, key=lambda pair: pair[0])[1] if found else None


def _things(function: ast.FunctionDef) -> list[str]:
    """The arguments that are always a Detection."""
    arguments = function.args.args
    return [a.arg for a in arguments if a.annotation and ast.unparse(a.annotation) == "Detection"]


def _can_split(memory: Memory, entry: Entry, parameter: str) -> bool:
    """The choice needs a line of its own, and reaches only the uses in this function's body."""
    function, definitions = _function(entry.code, entry.name), assemble(memory).definitions
    symbol = Symbol(module_of(entry).name, parameter)
    readers = [s for s, each in definitions.items() if symbol in each.uses.values() and s != symbol]
    own = Symbol(symbol.module, entry.name)
    own_lines = function.returns and function.body[0].lineno > function.returns.lineno
    return bool(own_lines) and readers == [own] and symbol not in definitions[own].on_loading


def _unused(entry: Entry, name: str) -> str:
    """A local name that hides nothing that the entry uses."""
    nodes = ast.walk(module_of(entry).tree)
    fields = ("id", "arg", "name", "asname")
    taken = {getattr(node, field, "") for node in nodes for field in fields}
    while name in taken or name in ("robot", *FORBIDDEN) or keyword.iskeyword(name):
        name = f"chosen_{name}"
    return name


def _declared_after(code: str, old: str, added: Mapping[str, Parameter]) -> str:
    lines = code.split("\n")
    for node in ast.parse(code).body:
        match node:
            case ast.AnnAssign(ast.Name(name), _, ast.Call(ast.Name(reader))) if name == old:
                new = [f'{n}: {p.kind.__name__} = {reader}("{n}")' for n, p in added.items()]
                lines[node.end_lineno : node.end_lineno] = new
    return "\n".join(lines)


def _size(box: Box, measure: str) -> float:
    return {"height": box.top - box.bottom, "width": box.width, "length": box.length}[measure]


def _function(code: str, name: str) -> ast.FunctionDef:
    return next(
        n for n in ast.parse(code).body if isinstance(n, ast.FunctionDef) and n.name == name
    )


def _uses(scope: ast.FunctionDef, name: str) -> list[ast.Name]:
    nodes = (node for statement in scope.body for node in ast.walk(statement))
    return [node for node in nodes if isinstance(node, ast.Name) and node.id == name]


def _chosen_first(code: str, name: str, old: str, local: str, choice: list[str]) -> str:
    """Start the function with `choice`, and use `local` for `old` in the rest of it."""
    function, lines = _function(code, name), code.encode().split(b"\n")
    for use in sorted(_uses(function, old), key=lambda use: -use.col_offset):
        line = lines[use.lineno - 1]
        lines[use.lineno - 1] = line[: use.col_offset] + local.encode() + line[use.end_col_offset :]
    first = function.body[ast.get_docstring(function) is not None]
    row = first.lineno - 1
    indent = lines[row][: first.col_offset]
    while lines[row - 1].startswith(indent + b"#"):  # a comment stays with its statement
        row -= 1
    lines[row:row] = [indent + line.encode() for line in choice]
    return b"\n".join(lines).decode()

"""A program as entries of a memory: a skill, and the words, check and operator that reach it."""

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Collection
from pathlib import Path

from skill2real_ros.core.files import dump_yaml, sha256
from skill2real_ros.core.types import Vec3
from skill2real_ros.learning.invention import work_link
from skill2real_ros.learning.invention.program import Move, Program, Touch
from skill2real_ros.learning.invention.sighting import Sight
from skill2real_ros.memory.entry import Layer
from skill2real_ros.memory.memory import Memory
from skill2real_ros.skill.card import Card

_SKILL = """\
from skill2real_ros.skill import Vec3

{imports}


def {name}() -> None:
{calls}
"""
_GOAL = """\
from skill2real_ros.skill import Check, Finding, Goal, Knowledge, Operator, Word

{imports}

# Found in rehearsals: {meaning}
SUCCESS: list[tuple[str, str, float, float]] = [
{ranges}]


def {name}_goal() -> Knowledge:
    relation = {relation}
    return Knowledge(
        words=[Word("phrase", relation, {phrase})],
        checks=[Check([relation], is_done, lambda goal: {says})],
        operators=[Operator(relation, [relation], run, attempts={attempts}{needs})],
    )
"""
_BY_SIGHT = """

def run(goal: Goal, attempt: int) -> None:
    {name}()


def is_done(goal: Goal) -> Finding:
    finding = Finding(True, "it is seen to be so")
    for fixture, name, low, high in SUCCESS:
        link = link_of(fixture, name)
        if link is None:
            finding = Finding(None, f"{{name}} of the {{fixture}} is out of sight")
        elif not low <= link.position <= high:
            return Finding(False, f"{{name}} is at {{round(100 * link.position)}}% of its way")
    return finding
"""
_BY_CHANGE = """

def run(goal: Goal, attempt: int) -> Finding | None:
    earlier = [link_of(fixture, name) for fixture, name, low, high in SUCCESS]
    {name}()
    for (fixture, name, low, high), before in zip(SUCCESS, earlier):
        after = link_of(fixture, name)
        if before is None or after is None:
            return None
        moved = abs(after.position - before.position)
        if not low <= moved <= high:
            return Finding(False, f"{{name}} was seen to move {{round(100 * moved)}}% of its way")
    return Finding(True, "it was seen to move as it should") if SUCCESS else None


def is_done(goal: Goal) -> Finding:
    return Finding(None, "one look cannot tell")
"""
_RUN_TASK = """\
from skill2real_ros.skill import carry_out


def run_task(instruction: str) -> None:
    carry_out(instruction)
"""


def name_for(instruction: str, memory: Memory, fixtures: Collection[str]) -> str:
    """Of the skill, among a job's `fixtures`. Its knowledge is called NAME_goal."""
    name = _named(instruction, memory)
    known = memory.entries.get(f"{name}_goal")
    if known and not set(known.card.only_with or ()) <= set(fixtures):  # the same words, elsewhere
        return _named(f"{instruction} at {' '.join(sorted(fixtures))}", memory)
    return name


def _named(instruction: str, memory: Memory) -> str:
    letters = unicodedata.normalize("NFKD", instruction).encode("ascii", "ignore").decode()
    name = "_".join(re.findall("[a-z0-9]+", letters.lower().replace("'", "")))
    if len(name) > 44 or not instruction.isascii():
        name = f"{name[:36].rstrip('_') or 'do'}_{sha256(instruction)[:6]}"
    is_taken = name in memory.entries and f"{name}_goal" not in memory.entries
    return f"do_{name}" if is_taken or not re.match("[a-z].*_", name) else name


def written(
    memory: Memory,
    layers: tuple[Layer, Layer],
    name: str,
    instruction: str,
    program: Program,
    sight: Sight,
) -> dict[str, str]:
    """New files, and no change to any. The `layers` are for the motion and for the knowledge."""
    (motion, knowledge), files = layers, {}
    words = " ".join(re.sub(r"[,:;{}\"\\]", " ", instruction).split())
    fixtures = list(dict.fromkeys(touch.fixture for touch in program))

    def add(layer: Layer, entry: str, code: str, rule: str, refuted_by: str) -> None:
        only_with = fixtures if entry.endswith("_goal") else None
        applies_when = f"The {' and the '.join(fixtures)} can be seen, and the hand is empty."
        card = Card(
            rule=rule, applies_when=applies_when, refuted_by=refuted_by, only_with=only_with
        )
        files.update({f"{layer}/{entry}.py": code, f"{layer}/{entry}.yaml": dump_yaml(card)})

    shared = memory.entries["work_link"].layer if "work_link" in memory.entries else motion
    if "work_link" not in memory.entries:
        source = Path(work_link.__file__)
        files |= {
            f"{motion}/{p.name}": p.read_text() for p in (source, source.with_suffix(".yaml"))
        }
    touched = Counter((touch.fixture, touch.link) for touch in program)
    spans = [
        sight.spans.get(key)
        if len(own.moves) == touched[key := (own.fixture, own.link)] == 1
        else None
        for own in program
    ]
    skill = _SKILL.format(
        imports=_import(motion, shared, "work_link", "Move, Touch, work_link"),
        name=name,
        calls="\n".join(map(_call, program, spans)),
    )
    steps = ", then ".join(map(in_words, program))
    add(motion, name, skill, f"To {words}: {steps}.", "A link stays behind the hand.")

    imports = [
        _import(knowledge, motion, name, name),
        _import(knowledge, shared, "work_link", "link_of"),
    ]
    frees = knowledge == "brain" and _defines(memory, "making_way", "def free_hand() -> list[Goal]")
    imports += ["from .making_way import free_hand"] * frees
    is_direct = sight.ranges and not sight.is_relative
    ranges = [(*link, *ends) for link, ends in sight.ranges.items()]
    goal = (_GOAL + (_BY_SIGHT if is_direct else _BY_CHANGE)).format(
        imports="\n".join(sorted(imports, key=lambda line: ("from .." not in line, line))),
        meaning=f"the least and the most {'at which' if is_direct else 'by which'} each link "
        f"{'stands' if is_direct else 'moves'}.",
        ranges="".join(f"    ({_text(a)}, {_text(b)}, {x}, {y}),\n" for a, b, x, y in ranges),
        name=name,
        relation=_text(name.replace("_", " ")),
        phrase=_text(f"{fixtures[-1]}: {words}"),
        says=_text(words),
        needs=", needs=lambda g, n: free_hand()" * frees,
        attempts=2 if all(spans) else 1,  # a second makes up what the first has left
    )
    rule = f"Take '{words}' for {name}, and judge it by how the links look."
    add(knowledge, f"{name}_goal", goal, rule, "It is reported done, and is not.")
    if "run_task" not in memory.entries and knowledge == "brain":
        card = Card(
            rule="Hand it to the planner.", applies_when="Always.", refuted_by="A false done."
        )
        files |= {"brain/run_task.py": _RUN_TASK, "brain/run_task.yaml": dump_yaml(card)}
    return files


def _import(into: Layer, home: Layer, module: str, names: str) -> str:
    return f"from .{'' if into == home else f'.{home}.'}{module} import {names}"


def _defines(memory: Memory, entry: str, signature: str) -> bool:
    return entry in memory.entries and signature in memory.entries[entry].code


def _call(touch: Touch, span: tuple[float, float] | None) -> str:
    moves = [f"    {_move(move)}," for move in touch.moves]
    hand = [f"{key}={_vector(getattr(touch, key))}," for key in ("at", "approach", "closing")]
    fields = [f"{_text(touch.fixture)},", f"{_text(touch.link)},", *hand]
    fields += [f"opening={touch.opening},", "moves=[", *moves, "],"]
    ends = f", start={span[0]}, end={span[1]}" if span else ""
    lines = [f"# {in_words(touch).capitalize()}.", "touch = Touch("]
    lines += [*(f"    {line}" for line in fields), ")", f"work_link(touch{ends})"]
    return "\n".join(f"    {line}" for line in lines)


def _move(move: Move) -> str:
    force = f", force={move.force}" if move.force else ""
    return f"Move(travel={_vector(move.travel)}, turn={_vector(move.turn)}{force})"


def in_words(touch: Touch) -> str:
    ways = [
        f"turn it {move.turn.norm():.1f} rad"
        if move.turn.norm()
        else f"move it {100 * move.travel.norm():.0f} cm"
        for move in touch.moves
    ]
    return f"{'grip' if touch.opening else 'push'} {touch.link} and {' and '.join(ways)}"


def _vector(vector: Vec3) -> str:
    return f"Vec3({vector.x}, {vector.y}, {vector.z})"


def _text(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)

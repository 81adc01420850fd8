"""Which tasks a change can touch: by its text, and then by the traces of episodes."""

from collections.abc import Collection, Sequence
from functools import cache

from skill2real_ros.config import load_cell
from skill2real_ros.config.scenes import own_cell
from skill2real_ros.executor.executor import TASK_ENTRY
from skill2real_ros.executor.program import Program, assemble
from skill2real_ros.learning.coverage import footprint
from skill2real_ros.learning.roles import Trial
from skill2real_ros.memory.memory import Memory
from skill2real_ros.perception.recognition.catalogue import load_catalogue


class Reach:
    """`scenes` are the proposal's. Their cell may be any, so all knowledge counts there."""

    def __init__(self, parent: Memory, candidate: Memory, scenes: Sequence[str]) -> None:
        self._memories = parent, candidate
        self._programs = assemble(parent), assemble(candidate)
        self._own_cells = set(map(own_cell, scenes))
        self._knowing = {label for program in self._programs for label in program.knowing}
        self._differs_in = cache(self._differs)

    @property
    def keeps_knowledge(self) -> bool:
        """If not, no episode of the parent can stand for the candidate's."""
        return self._programs[0].knowing == self._programs[1].knowing

    def may_touch(self, scene: str) -> bool:
        """False if every entry that could run in the task's cell is as it was."""
        return self._differs_in(own_cell(scene))

    def ran_changed_code(self, before: Trial) -> bool:
        """Entries of knowledge always run, so what they change shows only in the robot's calls."""
        ran = set(before.functions) - self._knowing
        parent, candidate = (footprint(memory, ran, knowing=False) for memory in self._memories)
        return parent != candidate or not before.functions

    def _differs(self, cell: str) -> bool:
        is_scoped = any(e.card.only_with for m in self._memories for e in m.entries.values())
        names = _taught(cell) if is_scoped and cell not in self._own_cells else None
        before, after = (
            {path: memory.files[path] for path in _usable(program, names)}
            for memory, program in zip(self._memories, self._programs, strict=True)
        )
        return before != after


def went_alike(before: Trial, after: Trial) -> bool:
    """The driver's clock runs on between episodes, so times are left out."""
    old, new = (
        ([str(step) for step in t.steps], t.good, t.verdict, t.goals) for t in (before, after)
    )
    return old == new


def _taught(cell: str) -> list[str]:
    loaded = load_cell(cell)
    return load_catalogue(loaded.catalogue).names(loaded.places)


def _usable(program: Program, names: Collection[str] | None) -> set[str]:
    """The files of the entries that `run_task` or some knowledge leads to."""
    roots = {TASK_ENTRY, *(program.knowing if names is None else program.knowing_with(names))}
    definitions = program.definitions
    reached = {symbol for symbol, definition in definitions.items() if definition.label in roots}
    waiting = list(reached)
    while waiting:
        found = (definitions.keys() & definitions[waiting.pop()].uses.values()) - reached
        reached |= found
        waiting += found
    entries = [definitions[symbol].entry for symbol in reached]
    return {path for entry in entries for path in (entry.code_path, entry.card_path)}

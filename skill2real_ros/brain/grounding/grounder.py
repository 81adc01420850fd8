"""Goals that are spelt out as RELATION|THING|PLACE|PART, with semicolons between them."""

from collections.abc import Sequence

from skill2real_ros.brain.agenda import Agenda, Question
from skill2real_ros.brain.repertoire import Repertoire
from skill2real_ros.brain.terms import Goal, Thing
from skill2real_ros.brain.world import World
from skill2real_ros.core.errors import ErrorCode


class Grounder:
    def __init__(
        self, instruction: str, answers: Sequence[str], world: World, repertoire: Repertoire
    ) -> None:
        self._instruction, self._world, self._repertoire = instruction, world, repertoire

    def start(self) -> Agenda:
        agenda = Agenda()
        for clause in self._instruction.split(";"):
            relation, thing, place, part, *_ = [*clause.strip().split("|"), "", "", ""]
            goal = Goal(relation, self._find(thing), self._find(place), part)
            agenda.goals.append(self._repertoire.aim(goal))
        return agenda

    def extend(self, agenda: Agenda, is_idle: bool) -> None:
        """Such goals do not grow."""

    def _find(self, name: str) -> Thing | None:
        found = self._world.called(name) if name else None
        if found == []:
            raise Question(f"I see no {name}. Where is it?", code=ErrorCode.NOT_FOUND)
        return found[0] if found else None

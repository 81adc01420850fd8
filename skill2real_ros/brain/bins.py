"""What a task has let go in the cell's plain bins, where parts come to lie on one another."""

from skill2real_ros.brain.agenda import Agenda
from skill2real_ros.brain.terms import Finding, Goal, Thing
from skill2real_ros.brain.world import World
from skill2real_ros.core.geometry import lies_within

BURIED = Finding(True, "it was let go among many there, and is seen nowhere else")
_CROWD = 6  # parts in one bin, from which on one may hide another


class Bins:
    def __init__(self, world: World) -> None:
        self._world = world
        self._let_go: list[Goal] = []

    def note(self, goal: Goal, went_well: bool) -> None:
        """After a step, and before the look that follows it."""
        self._let_go = [own for own in self._let_go if own.thing is not goal.thing]
        is_plain = goal.relation == "in" and not (goal.pose or goal.rows)
        is_gone = goal.thing is not None and not goal.thing.in_view
        if went_well and is_plain and is_gone and self._world.is_a_bin(goal.place):
            self._let_go.append(goal)

    def has_only_put_away(self, goal: Goal, agenda: Agenda) -> bool:
        """Some of many things have gone into a bin. The audit will see whether they did."""
        if agenda.order or goal not in agenda.goals:
            return False
        if goal.relation == "emptied":
            is_all = all(other.relation == "emptied" for other in agenda.goals)
            return is_all and self._world.is_a_bin(goal.other)
        return agenda.is_open and goal in self._let_go

    def packed_in(self, goal: Goal, agenda: Agenda) -> list[Thing]:
        """What lies in the bin that a goal fills, perhaps from an earlier task, and is to stay."""
        place, leaving = goal.place, [other.thing for other in agenda.goals]
        if goal.relation != "in" or not place or [p.name for p in place.parts] != ["inside"]:
            return []
        room, things = place.parts[0].box, self._world.in_view
        own = [
            t for t in things if t not in (place, *leaving) and lies_within(t.seen.box.center, room)
        ]
        seats = self._world.robot.seats(place.seen.region) if own and place.in_view else []
        return own if all(seat.kind == "bin" for seat in seats) else []

    def crowd_of(self, goal: Goal) -> list[Goal]:
        """All that went where its thing did, if they are too many to be made out each."""
        own = [other for other in self._let_go if other.place is goal.place]
        return own if goal in own and len(own) >= _CROWD else []

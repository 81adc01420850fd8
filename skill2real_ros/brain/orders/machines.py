"""Orders for signals and machines, and those for which a machine's cycle stands."""

from dataclasses import replace

from skill2real_ros.brain.agenda import Agenda
from skill2real_ros.brain.forms import TABLE, noted
from skill2real_ros.brain.terms import Goal
from skill2real_ros.brain.world import World
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.core.names import plain
from skill2real_ros.core.types import Machine, Part
from skill2real_ros.core.verdicts import ALL, GoalReport

# `settled` is awaited after the machine has had a moment to react, and `answered` only if it has.
SETTINGS = ("set on", "set off", "pulsed")
_WAITS = [f"{way} {level}" for way in ("awaited", "settled", "answered") for level in ("on", "off")]
SIGNALS = (*SETTINGS, *_WAITS)
STATES = ("door open", "door shut", "clamped", "unclamped", "started", "idle")
CYCLES = ("cycled", "tended")
_WORKED_BY = {"door open": "door handle", "door shut": "door handle", "started": "start button"}


class Controlling:
    """The `Grounding` of one order for a signal or a machine, neither of which need be seen."""

    def __init__(self, order: GoalReport, world: World) -> None:
        place = world.machine(order.place) if order.relation in STATES else None
        self.goal = Goal(order.relation, None, place, order.part, amount=order.amount)
        self._order, self._robot = order, world.robot

    def must_free_the_hand(self) -> bool:
        """Only then does it need to know what lies where."""
        robot = self._robot
        has_jaws = bool(worked_for(self.goal)) and robot.arms()[0].has_jaws
        return has_jaws and robot.slip().status in ("firm", "slipped")

    def remains(self, was_broken_off: bool) -> list[GoalReport]:
        """A start has an `amount` of 1 if it may have been given."""
        is_start = self._order.relation == "started"
        return [replace(self._order, amount=float(was_broken_off)) if is_start else self._order]

    def start(self, may_look: bool = False) -> Agenda:
        return Agenda([self.goal])

    def extend(self, agenda: Agenda, is_idle: bool) -> None:
        return


def machine_called(name: str, machines: list[Machine]) -> Machine | None:
    """With no name, the only one."""
    own = [m for m in machines if not name or plain(name) in map(plain, [m.name, *m.synonyms])]
    return own[0] if len(own) == 1 else None


def worked_for(goal: Goal) -> list[Part]:
    """A machine's handle or button, if the goal is reached by hand."""
    parts = goal.place.parts if goal.place else []
    return [part for part in parts if part.name == _WORKED_BY.get(goal.relation)]


def has_handle(machine: Machine) -> bool:
    return any(part.name == "door handle" for part in machine.handles)


def states(machine: Machine, *relations: str) -> list[GoalReport]:
    """Those of them that apply to this machine."""
    roles = {wiring.role for wiring in machine.wiring}
    has = dict.fromkeys(("door open", "door shut"), has_handle(machine) or "opener" in roles)
    has |= dict.fromkeys(("clamped", "unclamped"), "clamp" in roles)
    return [state(machine, relation) for relation in relations if has.get(relation, True)]


def state(machine: Machine, relation: str) -> GoalReport:
    return GoalReport(f"the {machine.name}: {relation}", relation, place=machine.name)


def opening(machine: Machine) -> list[GoalReport]:
    return states(machine, "idle", "door open", "unclamped")


def starting(machine: Machine) -> list[GoalReport]:
    return states(machine, "idle", "clamped", "door shut", "started")


def unloading(machine: Machine, place: str) -> GoalReport:
    if not (place := place or machine.outfeed):
        raise _lacks(machine, "outfeed, so say where its finished parts go")
    text = f"the {machine.name} unloaded into the {place}"
    return GoalReport(text, place=place, count=ALL, source=_chuck(machine))


def loading(machine: Machine, order: GoalReport) -> GoalReport:
    """Never from wherever it finds one, since a finished part may look like a blank."""
    source = order.source or machine.infeed or TABLE
    text = f"the {machine.name} loaded from the {source}"
    return GoalReport(text, "", order.thing, _chuck(machine), source=source, pose=order.pose)


def one_cycle(order: GoalReport, machine: Machine) -> list[GoalReport]:
    """It begins with the part that the cycle before has finished."""
    change = []
    if order.relation == "tended":
        unload, load = unloading(machine, order.place), loading(machine, order)
        if plain(unload.place) == plain(load.source):
            why = f"finished parts cannot go to the {unload.place}, from which the blanks come"
            raise Skill2RealError(ErrorCode.NOT_UNDERSTOOD, why)
        change = [*opening(machine), unload, noted(load, may_end=order.count == ALL)]
    start = starting(machine)[bool(change) :]
    return [*change, *start, noted(state(machine, "idle"), ends=order.relation)]


def one_less(order: GoalReport) -> list[GoalReport]:
    if order.count == 1:
        return []
    return [replace(order, count=ALL if order.count == ALL else order.count - 1)]


def _chuck(machine: Machine) -> str:
    if not machine.chuck:
        raise _lacks(machine, "chuck")
    return machine.chuck


def _lacks(machine: Machine, what: str) -> Skill2RealError:
    return Skill2RealError(ErrorCode.NOT_UNDERSTOOD, f"the cell gives the {machine.name} no {what}")

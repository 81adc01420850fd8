from skill2real_ros.skill import (
    Check,
    Finding,
    Goal,
    InvalidArgument,
    Knowledge,
    Machine,
    NoPath,
    Operator,
    Part,
    SignalTimeout,
    SkillError,
    Unreachable,
    Word,
    fail,
    parameter,
    robot,
)

from ..cerebellum.press_down import press_down
from ..cerebellum.span import UP
from ..cerebellum.work_door import work_door
from .lies_within import lies_within
from .looking import step_back
from .making_way import free_hand
from .part_of import place_in
from .signalling import comes_to, hold_still

ANSWER: float = parameter("ANSWER")
DOOR_ATTEMPTS: int = parameter("DOOR_ATTEMPTS")

MACHINE_WORDS = {
    "machine": "machine, cnc, machine tool",
    "door": "door, lid, hatch, guard, cover, enclosure, sliding door",
    "chuck": "chuck, vice, vise, clamp, collet",
    "cycle": "cycle, program, programme, machining, machining cycle, job, next cycle",
    "finished": """finished, finishes, finish, done, stops, stopped, stop, ends, ended, end, over,
        idle, ready, complete, completes, completed, no longer busy, not busy, stops running""",
    "open": "open, open up, slide open, swing open, pull open",
    "shut": "shut, close, close up, slide shut, push shut",
    "clamp": "clamp, tighten",
    "unclamp": "unclamp, loosen",
    "start": "start, restart, start up, begin, kick off",
    "run": "run, cycle",
    "tend": "tend, tend to, service, reload, feed, machine, process, run, keep tending",
    "load": "load",
    "unload": "unload, empty",
    "blank": "blank, part, piece, workpiece, billet, one, stock",
    "fresh": "new, fresh, raw, next, unmachined",
    "made": "finished, machined, done, old, completed",
    "take": "take, taking, using, use, load, loading",
    "put": "put, putting, place, placing, unload, unloading, drop, dropping",
    "rightly": "the right way up, right way up, right side up, correctly",
}
MACHINE_STATES = {
    "door open": "the door of {place} open",
    "door shut": "the door of {place} shut",
    "clamped": "the chuck of {place} closed",
    "unclamped": "the chuck of {place} open",
    "started": "{place} started",
    "idle": "{place} idle",
}
DOORS = ["door open", "door shut"]
WORKED_BY = {"door open": "door handle", "door shut": "door handle", "started": "start button"}


def tending() -> Knowledge:
    by_hand = Operator(
        "work the door",
        DOORS,
        move_door,
        applies=lambda goal: bool(worked(goal)),
        needs=lambda goal, attempt: free_hand(),
        attempts=DOOR_ATTEMPTS,
    )
    by_wire = Operator(
        "signal the machine",
        list(MACHINE_STATES),
        work_machine,
        applies=lambda goal: goal.relation not in DOORS or not worked(goal),
        needs=lambda goal, attempt: free_hand() if worked(goal) else [],
        requires="",
        attempts=1,
    )
    return Knowledge(
        words=[Word("control", meaning, forms) for meaning, forms in MACHINE_WORDS.items()],
        checks=[Check(list(MACHINE_STATES), is_so, lambda goal: MACHINE_STATES[goal.relation])],
        operators=[by_hand, by_wire],
    )


def machine_in(goal: Goal) -> Machine:
    return {own.name: own for own in robot.machines()}[place_in(goal).seen.name]


def worked(goal: Goal) -> list[Part]:
    """The handle or the button for it, if it is not done by wire."""
    return [part for part in place_in(goal).parts if part.name == WORKED_BY.get(goal.relation)]


def readings(machine: Machine, role: str) -> list[bool]:
    """Whether each signal of a role has its value."""
    return [robot.read_signal(w.name) == w.value for w in machine.wiring if w.role == role]


def is_so(goal: Goal) -> Finding:
    """A start or a clamping is an event, which only its operator can vouch for."""
    machine, state = machine_in(goal), goal.relation
    if state in DOORS:
        own, other = readings(machine, state), readings(machine, DOORS[state == DOORS[0]])
        is_opposite = bool(other) and all(other)
        if own or is_opposite:
            is_there = bool(own) and all(own) and not is_opposite
            return Finding(is_there, f"its switch says {'so' if is_there else 'that it is not'}")
    if state in ("idle", "started") and any(readings(machine, "fault")):
        return Finding(False, "it has an alarm")
    if state == "idle":
        is_busy = any(readings(machine, "busy"))
        return Finding(not is_busy, "it is still busy" if is_busy else "its signal says so")
    return Finding(None, "it was not begun")


def work_machine(goal: Goal, attempt: int) -> Finding | None:
    machine, state = machine_in(goal), goal.relation
    if state == "idle":
        turns = min(400, int(machine.longest_cycle))  # between which it looks for an alarm
        for _ in range(turns):
            if any(readings(machine, "fault")):
                break
            if answers(machine, "busy", False, machine.longest_cycle / turns):
                break
        return None
    if state == "started":
        return start(machine, goal)
    if state in ("door open", "unclamped") and any(readings(machine, "busy")):
        fail("it is running")
    if state in DOORS:
        keep_out(machine)
        switch(machine, "opener", state == "door open")
        answers(machine, state, True, 3 * ANSWER)
        return None
    switch(machine, "clamp", state == "clamped")
    if not readings(machine, "clamped"):
        hold_still(1.0)
        return Finding(True, "it was switched, and has no sensor")
    is_met = answers(machine, "clamped", state == "clamped", ANSWER)
    return Finding(is_met, "its signal says so" if is_met else "its signal has not followed")


def start(machine: Machine, goal: Goal) -> Finding:
    """Never twice for one order. It has an `amount` if it was broken off before."""
    buttons = worked(goal)
    try:
        is_left_on = not buttons and all(readings(machine, "start"))
    except InvalidArgument:  # it cannot be read back
        is_left_on = False
    switch(machine, "start", False)
    if any(readings(machine, "busy")):
        return Finding(True, "it is running already")
    if is_left_on or goal.amount:
        return Finding(None, "its start may have been given, so it may have run already")
    is_open = readings(machine, "door open")
    if (is_open and all(is_open)) or not all(readings(machine, "door shut")):
        fail("its door is not shut")
    if any(readings(machine, "fault")) or not all(readings(machine, "clamped")):
        fail("it has an alarm, or its chuck is not closed")
    keep_out(machine)
    if buttons:
        press_down(buttons[0].box.center, buttons[0].facing)
        is_running = answers(machine, "busy", True, ANSWER)
        withdraw(machine)
    else:
        is_running = signal_start(machine)
    return Finding(is_running, "it became busy" if is_running else "it did not become busy")


def signal_start(machine: Machine) -> bool:
    """The last of its outputs is a pulse, so that no stop leaves the start given."""
    own = [w for w in machine.wiring if w.role == "start"]
    busy = [w for w in machine.wiring if w.role == "busy"]
    for wire in own[:-1]:
        robot.set_signal(wire.name, wire.value)
    try:
        robot.pulse_signal(own[-1].name, ANSWER, own[-1].value, busy[0].name)
        is_running = all(comes_to(w.name, w.value, ANSWER) for w in busy[1:])
    except SignalTimeout:
        is_running = False
    for wire in own[:-1]:
        robot.set_signal(wire.name, not wire.value)
    return is_running


def keep_out(machine: Machine) -> None:
    for is_last in (False, True):
        tools = [robot.state(arm.name).tool.position for arm in robot.arms()]
        if any(lies_within(at, machine.box, 0.05) and at.z < machine.box.top for at in tools):
            if is_last:
                fail("the hand is in the machine")
            step_back()


def withdraw(machine: Machine) -> None:
    """The door is no longer where it was seen, which is no matter from well above the machine."""
    tool = robot.state().tool
    if tool.position.z < machine.box.top + 0.03 or tool.orientation.rotate(UP).z > -0.95:
        robot.observe()
    try:
        if robot.home().outcome == "arrived":
            return
    except (NoPath, Unreachable):
        pass
    step_back(True)


def switch(machine: Machine, role: str, is_on: bool) -> None:
    """Of a pair of outputs, the one that goes off is first."""
    own = [(w.value == is_on, w.name) for w in machine.wiring if w.role == role]
    for value, name in sorted(own):
        robot.set_signal(name, value)


def answers(machine: Machine, role: str, is_on: bool, seconds: float) -> bool:
    own = [w for w in machine.wiring if w.role == role]
    return all(comes_to(w.name, w.value == is_on, seconds) for w in own)


def move_door(goal: Goal, attempt: int) -> Finding | None:
    """Where the door has no switch at the end of its way, that end is felt."""
    machine, is_opening = machine_in(goal), goal.relation == "door open"
    if is_opening and any(readings(machine, "busy")):
        fail("it is running")
    behind = readings(machine, DOORS[is_opening])
    is_at_end, trouble = False, ""
    try:
        is_known = bool(behind) and all(behind)
        is_at_end = work_door(worked(goal)[0], machine.bar, is_opening, is_known, attempt)
    except SkillError as error:
        trouble = error.message
    withdraw(machine)
    if trouble:
        fail(trouble)
    if readings(machine, goal.relation):
        return None
    return Finding(is_at_end, "it is felt to be at its end" if is_at_end else "it stopped short")

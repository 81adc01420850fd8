from skill2real_ros.skill import Part, SkillError, fail, parameter, robot

from ..cerebellum.pull import pull
from ..cerebellum.push import drag, push
from ..cerebellum.put_down import let_go
from ..cerebellum.swing import crack_open, swing
from ..cerebellum.turn_knob import turn_knob
from .ground import Goal, part_of
from .look_again import Known, step_back
from .make_way import make_way, sweep_of

JOINT_ATTEMPTS: int = parameter("JOINT_ATTEMPTS")


def work_joint(goal: Goal, world: list[Known], goals: list[Goal]) -> None:
    opening, trouble = goal.action == "open", ""
    for attempt in range(JOINT_ATTEMPTS + 1):
        handle = part_of(goal.place, goal.part)
        # The last millimetre of closing cannot be seen, so that is always done once, by feel.
        if is_worked(handle, opening) and (opening or (attempt > 0 and not trouble)):
            return
        if attempt == 0 and opening and handle.name != "knob":
            make_way(sweep_of(handle, goal.place), [goal.place], world, goals)
        if attempt < JOINT_ATTEMPTS:
            try:
                trouble = ""
                move_joint(part_of(goal.place, goal.part), goal.place, opening, attempt)
            except SkillError as error:
                trouble = error.message
                let_go(robot.state().tool)
            step_back(world, handle.name != "knob")
    fail(trouble or f"the {goal.part} of the {goal.place.seen.name} did not move far enough")


def is_worked(handle: Part, opening: bool) -> bool:
    share = handle.position / handle.travel
    enough = 0.9 if handle.joint == "slide" else 0.3 if handle.name == "knob" else 0.65
    return share > enough if opening else share < 0.015


def move_joint(handle: Part, fixture: Known, opening: bool, attempt: int) -> None:
    if handle.name == "knob":
        turn_knob(handle, 0.45 * handle.travel if opening else -0.08)
    elif handle.joint == "hinge" and opening and handle.position < 0.4:
        crack_open(handle)
    elif handle.joint == "hinge":
        try:
            swing(part_of(fixture, "door"), 0.72 * handle.travel if opening else 0.0)
        except SkillError:
            if not opening:
                raise
            crack_open(handle)  # to make more room behind it
    elif not opening:
        push(handle)
    elif (handle.box.bottom - robot.observe().surface < 0.09) != (attempt == 2):
        drag(handle, handle.travel)
    else:
        pull(handle, handle.travel)

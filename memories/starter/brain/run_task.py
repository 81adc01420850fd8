from skill2real_ros.skill import NotUnderstood, SkillError, UnknownName, parameter, robot

from .move_thing import move_thing
from .read_instruction import read_instruction
from .work_joint import work_joint

ATTEMPTS: int = parameter("ATTEMPTS")


def run_task(instruction: str) -> None:
    action, thing, place = read_instruction(instruction)
    robot.observe()
    for attempt in range(ATTEMPTS):
        try:
            if place:
                return move_thing(thing, action, place)
            return work_joint(thing, action == "open")
        except SkillError as error:
            if attempt == ATTEMPTS - 1 or isinstance(error, (NotUnderstood, UnknownName)):
                raise
        robot.grip(robot.state().max_jaw_width)
        robot.home()

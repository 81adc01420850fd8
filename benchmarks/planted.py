"""A small pick-and-place memory, and changes to it whose effect is known by construction."""

from skill2real_ros.learning.roles import Proposal
from skill2real_ros.memory.memory import Memory

SOUP, KETCHUP, MILK, TRAY = (f"libero_90:{task}" for task in (46, 48, 52, 55))
SCENES = [SOUP, KETCHUP, MILK, TRAY]

_RUN_TASK = """import re

def run_task(instruction: str) -> None:
    match = re.fullmatch("pick up the (.+) and put it in the (.+)", instruction)
    if not match:
        not_understood(instruction)
    robot.observe()
    move(robot.locate(str(match.group(1))), robot.locate(str(match.group(2))))
"""
_MOVE = """def move(thing: Detection, container: Detection) -> None:
    hollow = robot.opening(container.region)
    grasp = choose_grasp(thing)
    robot.grip(grasp.opening)
    robot.move_to(grasp.pose.raised(grasp.depth + APPROACH_HEIGHT))
    robot.move_to(grasp.pose, straight=True, speed=DESCENT_SPEED)
    tool = robot.grip(0.0).state.tool
    robot.move_to(tool.raised(LIFT_HEIGHT), straight=True)
    if robot.grip(0.0).outcome != "contact":
        fail("lost it")
    hang = thing.box.center.with_z(thing.box.bottom) - tool.position
    above = tool.at(hollow.center.with_z(hollow.top) - hang).raised(0.03)
    state = robot.move_to(above).state
    robot.grip(min(state.max_jaw_width, state.jaw_width + 0.015))
    robot.move_to(above.raised(0.03), straight=True)

def choose_grasp(thing: Detection) -> Grasp:
    grasps = robot.grasps(thing.region)
    for grasp in sorted(grasps, key=lambda g: 10 * abs(g.depth - GRASP_DEPTH) + g.width):
        if robot.reachable(grasp.pose):
            return grasp
    fail("found no grasp")
"""
_CARD = "rule: Put a thing in a container.\napplies_when: It fits.\nrefuted_by: It ends outside.\n"
_PARAMETERS = """parameters:
  GRASP_DEPTH: {value: 0.02, range: [0.0, 0.05], meaning: Metres below the top.}
  APPROACH_HEIGHT: {value: 0.05, range: [0.0, 0.2], meaning: Metres above the top.}
  DESCENT_SPEED: {value: 0.5, range: [0.1, 1.0], meaning: Share of full speed.}
  LIFT_HEIGHT: {value: 0.1, range: [0.0, 0.2], meaning: Metres.}
"""
PARENT = Memory(
    {
        "brain/run_task.py": _RUN_TASK,
        "brain/run_task.yaml": _CARD,
        "cerebellum/move.py": _MOVE,
        "cerebellum/move.yaml": _CARD + _PARAMETERS,
    }
)


def _tuned(**values: float) -> dict[str, str]:
    return PARENT.tuned("move", values)


def _recoded(old: str, new: str) -> dict[str, str]:
    return {"cerebellum/move.py": _MOVE.replace(old, new)}


_DEEPER = _tuned(GRASP_DEPTH=0.0325)  # the milk carton's gable slips out of a shallow grasp
_LET_GO = "    robot.grip(min("
_KEEPS_HOLD = _recoded(_LET_GO, f'    if container.name != "basket":\n        return\n{_LET_GO}')
_ASIDE = _recoded("- hang)", "- hang + Vec3(0, 0.09, 0))")
_MOSTLY = [SOUP, KETCHUP, MILK]

# Each proposal's diagnosis says what it really is.
PLANTED = [
    Proposal("planted", summary, truth, files, scenes, kind)
    for truth, summary, files, scenes, kind in [
        ("helpful", "grasp deeper", _DEEPER, [MILK], "improve"),
        ("harmful", "deeper, but fails at trays", _DEEPER | _KEEPS_HOLD, [MILK], "improve"),
        ("harmful", "grasp at the very top", _tuned(GRASP_DEPTH=0.0), _MOSTLY, "improve"),
        ("harmful", "aim 9 cm aside", _ASIDE, _MOSTLY, "improve"),
        ("harmful", "mistake a sign", _recoded("- hang)", "+ hang)"), [SOUP, KETCHUP], "refactor"),
        ("neutral", "lift 1 cm higher", _tuned(LIFT_HEIGHT=0.11), _MOSTLY, "improve"),
        ("neutral", "come down a little slower", _tuned(DESCENT_SPEED=0.45), _MOSTLY, "improve"),
        ("neutral", "start 1 cm higher", _tuned(APPROACH_HEIGHT=0.06), _MOSTLY, "improve"),
    ]
]  # fmt: skip

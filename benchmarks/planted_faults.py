"""Faults planted in the starter's code, each with the cause that it should be given."""

from dataclasses import dataclass

from skill2real_ros.config.job import TIME_LIMIT
from skill2real_ros.evaluation.episode import Episode, Job
from skill2real_ros.memory.memory import Memory
from skill2real_ros.memory.store import load_memory

PICK = "    hang = pick(thing)\n"
DONE = "    robot.home()\n"
FIND = "goal.thing.seen, destination"
READ = "carry_out(instruction)"
DESCEND = "    robot.move_to(grasp, straight=True, speed=0.3)\n"
HAND = "    hand = robot.state().tool\n    robot.grip(0.0)\n"
STRIKE = f"""{HAND}    robot.move_to(hand.at(spot).raised(0.06))
    robot.move_until(Vec3(0, 0, -1), 0.12, force=15.0)
    fail("blocked")
"""
SWEEP = f"""{HAND}    near_top = thing.box.center.with_z(thing.box.top - 0.01)
    robot.move_to(hand.at(near_top - Vec3(0.07, 0, -0.05)))
    robot.move_along([hand.at(near_top + Vec3(x, 0, 0)) for x in (-0.07, 0.08)], speed=0.4)
    fail("lost it")
"""
RAM = """    bare_table = robot.state().tool.at(Vec3(0.45, -0.12, 0.1))
    robot.move_to(bare_table)
    robot.move_to(bare_table.raised(-0.17), straight=True, max_force=120.0)
    return
"""


@dataclass(frozen=True)
class Fault:
    cause: str
    tasks: tuple[int, ...]
    entry: str
    old: str
    new: str
    time_limit: float = TIME_LIMIT

    def job(self, task: int, state: int) -> Job:
        memory = _sound_starter()
        entry = memory.entry(self.entry)
        before, found, after = entry.code.partition(self.old)
        if found in entry.card.parameters:  # its first use, which follows its declaration
            header, start, body = entry.code.partition("\ndef ")
            before, found, after = body.partition(self.old)
            before = header + start + before
        if not found:
            raise ValueError(f"{self.entry} no longer has {self.old!r}")
        code = before + self.new + after
        planted = memory.with_files({entry.code_path: code}).migrate("benchmark")  # for imports
        return Job(planted, Episode(f"libero_90:{task}", state, time_limit=self.time_limit))


def _sound_starter() -> Memory:
    """With values that spare these tasks failures of the starter's own."""
    memory = load_memory("starter").fork("benchmark")
    return memory.with_files(memory.tuned("turn_knob", {"KNOB_SPEED": 0.3}))


FAULTS = [
    Fault("crashed", (46,), "move_thing", PICK, f"    attempt //= 0\n{PICK}"),
    Fault("not_understood", (46,), "plain_words", '"take, pick, grab"', '"grab"'),
    Fault("not_found", (46,), "move_thing", FIND, "robot.locate('moka pot'), destination"),
    Fault("gave_up", (46,), "move_thing", PICK, f"    fail('no')\n{PICK}"),
    Fault("unreachable", (46,), "pick", "grasp.depth + APPROACH_HEIGHT", "2.0"),
    Fault("unreachable", (7,), "pull", "0, -HANDLE_STANDOFF", "0, -2.0"),
    Fault("no_path", (46,), "pick", "grasp.depth + APPROACH_HEIGHT", "-0.05"),
    Fault("wrong_object", (46,), "move_thing", FIND, "robot.locate('tomato sauce'), destination"),
    Fault("wrong_object", (12,), "toward", '"camera"', '"opposite"'),
    Fault("wrong_part", (6,), "find_part", "{goal.part} {name}", "top drawer {name}"),
    Fault("hit_neighbour", (9,), "move_thing", PICK, STRIKE + PICK),
    Fault("toppled", (52,), "move_thing", PICK, SWEEP + PICK),
    Fault("missed", (46, 9), "pick", "(grasp.pose, s", "(grasp.pose.raised(0.045), s"),
    Fault("missed", (7,), "pull", DESCEND, ""),
    Fault("missed", (20,), "turn_knob", "(knob.box.center", "(knob.box.center + Vec3(0, 0, 0.05)"),
    Fault(
        "wrong_direction",
        (7, 0),
        "pull",
        "(goal - handle.position)",
        "0.3 * (handle.position - goal)",
    ),
    Fault(
        "wrong_direction",
        (20, 39),
        "turn_knob",
        "goal - knob.position",
        "0.4 * (knob.position - goal)",
    ),
    Fault("slipped", (52,), "choose_grasp", "grasp.depth - GRASP_DEPTH", "grasp.depth - 0.012"),
    Fault("slipped", (20,), "turn_knob", "KNOB_SPEED", "1.0"),
    Fault(
        "jammed",
        (28,),
        "run_task",
        READ,
        f"carry_out('put the ketchup in the top drawer')\n    {READ}",
    ),
    Fault(
        "hit_obstacle",
        (10,),
        "set_down",
        "(above, speed=SET_CARRY_SPEED",
        "(above.raised(-0.15), True, 0.4",
    ),
    Fault("stopped_short", (46,), "move_thing", PICK, f"{PICK}    return\n"),
    Fault(
        "stopped_short",
        (7, 0),
        "pull",
        "(goal - handle.position)",
        "0.5 * (goal - handle.position)",
    ),
    Fault("stopped_short", (33,), "pull", "(goal - handle.position)", "-0.4"),
    Fault("stopped_short", (20,), "turn_knob", "goal - knob.position", "0.2"),
    Fault("wrong_place", (67,), "toward", '"camera"', '"opposite"'),
    Fault(
        "wrong_place", (10,), "move_thing", "= target.center", "= robot.locate('plate').box.center"
    ),
    Fault("missed_target", (46,), "place_in", "- turned_hang", "- turned_hang - Vec3(0.2, 0, 0)"),
    Fault("missed_target", (9,), "set_down", "spot - hang", "spot - hang - Vec3(0.18, 0, 0)"),
    Fault("hit_rim", (46, 49), "place_in", "- turned_hang", "- turned_hang - Vec3(0, 0.095, 0.02)"),
    Fault("off_centre", (9, 72), "set_down", "spot - hang", "spot - hang + Vec3(0, 0.045, -0.01)"),
    Fault("off_centre", (74,), "find_part", "[goal.part] if", "['right compartment'] if"),
    Fault("bounced_out", (9, 66), "set_down", "(SET_CLEARANCE)", "(0.3)"),
    Fault("skipped_step", (21, 1), "run_task", READ, "carry_out(instruction.split(' and ')[0])"),
    Fault(
        "undid_work",
        (7,),
        "work_joint",
        DONE,
        f"{DONE}    take_stock()\n    pull(handle_of(goal), 0.0)\n{DONE}",
    ),
    Fault(
        "undid_work",
        (9,),
        "move_thing",
        DONE,
        f"{DONE}    set_down(spot - Vec3(0.2, 0, 0), pick(robot.locate(thing.name)))\n",
    ),
    Fault("timed_out", (46,), "pick", "DESCENT_SPEED", "0.005", time_limit=6.0),
    Fault("doubted_success", (46,), "moving", "< 0.06", "< 0.0"),
    Fault("unsafe_force", (9,), "move_thing", DONE, DONE + RAM),
]

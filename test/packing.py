"""A memory that only packs, and a `FakeRobot`'s table for it."""

from skill2real_ros.skill import Box, Part, Vec3

PACKING = """def packing() -> Knowledge:
    words = [Word("verb", "put", "put, move"), Word("relation", "in", "in")]
    words += [Word("verb", "leave", "leave"), Word("any", "thing", "thing")]
    return Knowledge(
        words=words,
        selectors=[Selector(["loose"], lambda _, all, __: [-len(t.parts) for t in all], 0.0)],
        checks=[Check(["in"], is_in, lambda goal: "{thing} in {place}")],
        operators=[Operator("pack", ["in"], pack, attempts=1)],
    )


def is_in(goal: Goal) -> Finding:
    thing, place = goal.thing or fail("no thing"), goal.place or fail("no place")
    gap = (thing.seen.box.center - place.seen.box.center).with_z(0).norm()
    return Finding(gap < 0.1 and not thing.held, "it is seen")


def pack(goal: Goal, attempt: int) -> None:
    thing, place = goal.thing or fail("no thing"), goal.place or fail("no place")
    tool, middle = robot.state().tool, place.seen.box.center.with_z(0.01)
    if not thing.held:
        robot.grip(0.08)
        robot.move_to(tool.at(thing.seen.box.center))
        robot.grip(0.0)
    there = [t for t in known_things() if (t.expected - middle).norm() < 0.1 and not t.held]
    spot = middle + Vec3(0.025 * len(there) - 0.1, 0, 0)
    robot.move_to(tool.at(spot))
    robot.grip(0.08)
    expect_at(thing, spot)
"""
RUN_TASK = "def run_task(instruction: str) -> None:\n    carry_out(instruction)\n"
TRAYS = {"left tray": (0.3, -0.4), "right tray": (0.3, 0.4)}


def lay_out(fake, **parts):
    for name, at in TRAYS.items():
        box, up = Box(Vec3(*at, 0.02), 0.2, 0.2, 0.0, 0.0, 0.04), Vec3(0, 0, 1)
        fake.add(name, at, (0.2, 0.2, 0.04), parts=[Part("inside", box, up, "none", up, up, 0, 0)])
    names = [name for name, count in parts.items() for _ in range(count)]
    for index, name in enumerate(names):
        fake.add(name, (0.55 + index // 8 * 0.06, index % 8 * 0.06 - 0.2), (0.02, 0.02, 0.02))


def contents(robot, tray):
    middle = Vec3(*TRAYS[tray], 0.01)
    near = [t for t in robot.objects() if (t.box.center - middle).norm() < 0.1]
    return sorted(thing.name for thing in near if thing.name not in TRAYS)

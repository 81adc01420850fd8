"""What the default memory plans, and what its checks say, on a FakeRobot."""

from dataclasses import replace

import pytest
from tabletop_props import add_place, part

from memories.default.brain.bystanders import is_undisturbed
from memories.default.brain.choose_spot import at_spot, choose_spot, gap_between
from memories.default.brain.is_placed import is_placed
from memories.default.brain.joints import is_worked
from memories.default.brain.run_task import run_task
from memories.default.cerebellum.try_move import try_line, try_move
from skill2real_ros.core.protocol import MOTIONS
from skill2real_ros.executor.executor import Executor
from skill2real_ros.memory.store import load_memory
from skill2real_ros.skill import (
    FakeRobot,
    Goal,
    InvalidArgument,
    NoPath,
    SkillFailed,
    Unreachable,
    Vec3,
    expect_at,
    known_things,
    robot,
    take_stock,
)


@pytest.fixture
def fake():
    with FakeRobot() as fake:
        yield fake


@pytest.fixture(scope="module")
def default():
    with Executor(load_memory("default")) as executor:
        yield executor


def raised(own, height):
    box = own.box
    box = replace(box, center=box.center + Vec3(0, 0, height), bottom=height, top=box.top + height)
    return replace(own, box=box)


@pytest.fixture
def kitchen(fake):
    parts = []
    for name, height, position in (("top drawer", 0.15, 0.0), ("bottom drawer", 0.02, 0.0)):
        parts += [
            raised(part(name, (0.8, 0.3), "slide", position=position), height),
            raised(part(f"{name} handle", (0.67, 0.3), "slide", (0.08, 0.01, 0.01)), height),
        ]
    fake.add("cabinet", (0.8, 0.3), (0.25, 0.25, 0.25), parts=parts)
    fake.add(
        "microwave", (0.8, -0.3), (0.4, 0.3, 0.2), parts=[part("door handle", (0.6, -0.3), "hinge")]
    )
    fake.add("stove", (0.3, -0.4), (0.2, 0.2, 0.03), parts=[part("knob", (0.3, -0.4), "hinge")])
    for number, name in enumerate(("bowl", "plate", "can")):
        fake.add(name, (0.3, 0.1 * number - 0.15))
    return fake


def steps(default, instruction):
    plan = default.plan(robot, instruction)
    assert plan.status == "ready", plan.message
    return [step.partition(": ")[2].replace(" of the cabinet", "") for step in plan.steps]


@pytest.mark.parametrize(
    ("instruction", "planned"),
    [
        (
            "close the top drawer and put the bowl in the top drawer",
            ["the top drawer open", "the bowl in the top drawer", "the top drawer shut"],
        ),
        (
            "put the can on the bowl and put the bowl on the plate",
            ["the bowl on the plate", "the can on the bowl"],
        ),
        (
            "open the top drawer and put the can in the bottom drawer",
            ["the bottom drawer open", "the can in the bottom drawer", "the top drawer open"],
        ),
        (
            "turn on the stove and put the can on the plate",
            ["the stove switched on", "the can on the plate"],
        ),
    ],
)
def test_steps_follow_from_preconditions_and_none_undoes_another(
    kitchen, default, instruction, planned
):
    assert steps(default, instruction) == planned
    assert not any(call.name in MOTIONS for call in kitchen.calls)


def test_what_stands_before_a_drawer_is_put_aside_unless_it_was_to_be_left(kitchen, default):
    kitchen.add("jar", (0.58, 0.3))
    opening = ["the bottom drawer open"]
    assert steps(default, "open the bottom drawer") == ["the jar out of the way", *opening]
    plan = default.plan(robot, "open the bottom drawer, but do not touch the jar")
    assert plan.status == "refused" and "jar" in plan.message


def test_what_lies_on_a_thing_is_taken_off_first(kitchen, default):
    kitchen.add("lid", (0.3, 0.05), (0.05, 0.05, 0.1))
    assert steps(default, "put the can on the plate") == [
        "the lid out of the way",
        "the can on the plate",
    ]


@pytest.mark.parametrize(
    ("instruction", "cause"),
    [
        ("turn on the microwave", "microwave has nothing by which it could be switched on"),
        ("open the stove", "stove has nothing by which it could be open"),
        ("open the bowl", "bowl has nothing"),
        ("put the can under the bowl", "under the bowl"),
        ("put the cabinet on the plate", "cabinet"),
        ("lift the can with both arms", "two arms"),
    ],
)
def test_what_makes_no_sense_is_not_begun(kitchen, default, instruction, cause):
    plan = default.plan(robot, instruction)
    assert plan.status != "ready" and cause in plan.message


def things():
    take_stock()
    return {thing.seen.name: thing for thing in known_things()}


def test_a_thing_out_of_sight_is_not_placed_and_a_joint_out_of_sight_is_not_shut(kitchen):
    own = things()
    shut = Goal("shut", None, own["cabinet"], "top drawer handle")
    assert is_worked(shut).holds
    expect_at(own["can"], own["plate"].seen.box.center)
    own["cabinet"].in_view = False
    for finding in (is_placed(Goal("on", own["can"], own["plate"])), is_worked(shut)):
        assert finding.holds is None and finding.look_at


@pytest.mark.parametrize(
    ("shift", "top", "holds"), [(0.01, 0.15, True), (0.1, 0.15, False), (0.02, 0.05, False)]
)
def test_a_bystander_may_be_nudged_but_not_carried_off_or_knocked_over(fake, shift, top, holds):
    fake.add("bottle", size=(0.05, 0.05, 0.15))
    bottle = things()["bottle"]
    box = replace(bottle.size, center=bottle.size.center + Vec3(shift, 0, 0), top=top)
    bottle.seen = replace(bottle.seen, box=box)
    assert is_undisturbed(Goal("undisturbed", bottle)).holds is holds


def test_a_thing_takes_the_middle_of_a_place_unless_it_must_share_it(fake):
    middle = add_place(fake, "basket", (0.5, 0.25)).box.center
    fake.add("can", (0.5, -0.1))
    fake.add("jar", (0.5, -0.2))
    own = things()
    can, jar = (Goal("in", own[name], own["basket"], "inside") for name in ("can", "jar"))
    assert choose_spot(can, can.thing).box.center == middle
    expect_at(can.thing, middle)
    other = choose_spot(jar, jar.thing).box
    assert gap_between(at_spot(can.thing.size, middle), other) > 0
    assert (other.center - middle).norm() < 0.11


def test_work_on_a_set_is_not_done_if_it_leaves_a_part_that_it_does_not_recognise(fake):
    tray = add_place(fake, "tray", (0.5, 0.25))
    fake.add("nut", (0.5, -0.1), (0.03, 0.03, 0.02))
    fake.add("", (0.4, -0.2), (0.03, 0.03, 0.02))
    with pytest.raises(SkillFailed, match="unsure, it is not recognised"):
        run_task("put all the nuts in the tray")
    assert (robot.locate("nut").box.center - tray.box.center).norm() < 0.1


@pytest.mark.parametrize("refusal", [NoPath, Unreachable])
def test_a_move_that_the_planner_refuses_is_passed_over(fake, refusal):
    near, far = fake.tool.raised(0.1), fake.tool.raised(2.0)
    fake.answer("move_to", refusal("no"), refusal("no"))
    assert not try_move(far)
    assert try_line([far, near], 0.5) and fake.tool == near


def test_any_other_trouble_is_not_taken_for_the_lack_of_a_path(fake):
    fake.answer(
        "move_to", InvalidArgument("speed"), InvalidArgument("speed"), fake.motion("contact")
    )
    with pytest.raises(InvalidArgument):
        try_move(fake.tool)
    with pytest.raises(InvalidArgument):
        try_line([fake.tool], 9.0)
    with pytest.raises(SkillFailed, match="met something"):
        try_move(fake.tool)

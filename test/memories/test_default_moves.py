"""Pushing, turning, lifting, stacking and pressing with the default memory."""

import math
from contextlib import closing
from dataclasses import replace

import pytest
from tabletop_props import add_place, part

from memories.default.brain import run_task
from memories.default.brain.pushing import aim_push, is_pushed
from memories.default.brain.turning import aim_turn, is_turned
from skill2real_ros.brain.grounding.grounder import Grounder
from skill2real_ros.brain.planner import Planner
from skill2real_ros.brain.repertoire import Repertoire
from skill2real_ros.config import load_cell
from skill2real_ros.core.errors import Skill2RealError
from skill2real_ros.executor.executor import Executor
from skill2real_ros.memory.store import load_memory
from skill2real_ros.robot.driven import DrivenRobot
from skill2real_ros.skill import FakeRobot, Goal, SkillFailed, Vec3, known_things, take_stock
from skill2real_ros.skill.brain import knowledge_of, task_world
from skill2real_ros.suites.simulator import SuiteSimulator


@pytest.fixture
def table():
    with FakeRobot() as fake:
        fake.add("red block", (0.45, 0.0), (0.06, 0.04, 0.04), ["red"])
        fake.add("blue block", (0.6, 0.0), (0.04, 0.04, 0.04), ["blue"])
        add_place(fake, "tray", (0.8, -0.4))
        size = (0.03, 0.03, 0.03)
        fake.add("start button", (0.7, 0.3), size, parts=[part("top", (0.7, 0.3), size=size)])
        yield fake


def grounded(instruction):
    world = task_world()
    repertoire = Repertoire(knowledge_of(run_task), world.robot.arms())
    return Grounder(instruction, [], world, repertoire).start().goals, Planner(repertoire)


def thing(name):
    take_stock()
    return next(own for own in known_things() if own.seen.name == name)


@pytest.mark.parametrize(
    ("instruction", "relation", "way", "amount"),
    [
        ("shove the red block over to the left", "pushed", "left", 0),
        ("nudge the red block 6 cm to the right", "pushed", "right", 0.06),
        ("get hold of the red block, and spin it to the right", "turned", "", -math.pi / 2),
        ("rotate the red block 30 degrees anticlockwise", "turned", "", math.pi / 6),
        ("raise the red block by 10 cm", "lifted", "", 0.1),
        ("push the start button", "pressed", "", 0),
    ],
)
def test_a_way_and_an_amount_reach_the_goal(table, instruction, relation, way, amount):
    [goal], _ = grounded(instruction)
    assert (goal.relation, goal.part, goal.amount) == (relation, way, pytest.approx(amount))


@pytest.mark.parametrize(
    "instruction",
    ["push the tray to the left", "press the red block", "rotate the red block by 400 degrees"],
)
def test_what_cannot_be_pushed_pressed_or_turned_so_is_not_begun(table, instruction):
    with pytest.raises(Skill2RealError, match=r"tray|red block"):
        grounded(instruction)


@pytest.mark.parametrize("verb", ["push", "take"])
def test_a_thing_that_stays_on_the_table_is_not_off_it(table, verb):
    with pytest.raises(Skill2RealError, match="Where should"):
        grounded(f"{verb} the red block off the table")


def test_a_lift_keeps_its_height_when_the_thing_is_then_set_down(table):
    goals, _ = grounded("lift the red block 5 cm and put it down again")
    assert [(goal.relation, goal.amount) for goal in goals] == [("lifted", 0.05), ("down", 0)]


@pytest.mark.parametrize(
    ("instruction", "upper"),
    [
        ("stack the blocks", "blue block"),
        ("stack the blocks, with the red one on top", "red block"),
        ("stack all the blocks with the blue one at the bottom", "red block"),
        ("build a tower with the red block at the bottom", "blue block"),
        ("build a tower of the blocks with the red one on top", "red block"),
    ],
)
def test_a_stack_has_the_end_that_was_named(table, instruction, upper):
    [goal], _ = grounded(instruction)
    assert (goal.relation, goal.thing.seen.name) == ("on", upper)


@pytest.mark.parametrize(("is_barred", "operator"), [(False, "push"), (True, "carry it there")])
def test_a_thing_is_carried_if_its_lane_is_not_clear(table, is_barred, operator):
    if is_barred:
        table.add("nut", (0.45, -0.07), (0.02, 0.02, 0.02))
    [goal], planner = grounded("push the red block 15 cm to the left")
    assert [step.operator.name for step in planner.steps(goal)] == [operator]


@pytest.mark.parametrize(
    ("x", "y", "holds"),
    [(0, 0, False), (0, -0.05, False), (0, -0.058, True), (0, -0.07, False), (0.02, -0.06, False)],
)
def test_a_push_is_done_only_at_its_distance_and_on_its_line(table, x, y, holds):
    block = thing("red block")
    goal, box = aim_push(Goal("pushed", block, part="left", amount=0.06)), block.seen.box
    block.seen = replace(block.seen, box=replace(box, center=box.center + Vec3(x, y, 0)))
    assert is_pushed(goal).holds is holds


@pytest.mark.parametrize(("yaw", "holds"), [(0.0, False), (-0.5, False), (0.5, None)])
def test_sight_can_refute_a_turn_but_never_confirms_one(table, yaw, holds):
    block = thing("red block")
    goal = aim_turn(Goal("turned", block, amount=0.5))
    block.seen = replace(block.seen, box=replace(block.seen.box, yaw=yaw))
    assert is_turned(goal).holds is holds


def test_a_press_that_was_not_felt_is_neither_done_nor_repeated(table):
    table.answer("press_along", table.motion())  # with the hand far above the button
    with pytest.raises(SkillFailed, match="not felt"):
        run_task.run_task("press the start button")
    assert len(table.called("press_along")) == 1


@pytest.mark.parametrize("task", ["turn_and_push", "unstack_and_press"])
def test_blocks_end_as_the_job_asks(task):
    cell, scene = load_cell("shop_blocks"), f"shop_blocks:{task}"
    with (
        closing(SuiteSimulator.of(cell, scene)) as world,
        Executor(load_memory("default")) as default,
    ):
        outcome = default.run_task(DrivenRobot(world, cell), world.reset(scene, 0))
        assert (outcome.verdict, world.finish()[0].success) == ("done", True), outcome.message

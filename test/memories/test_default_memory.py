import re
import shutil

import numpy as np
import pytest
from helpers import BASKET, ROOT

from skill2real_ros.api import ErrorCode
from skill2real_ros.executor.executor import Executor
from skill2real_ros.memory.store import load_memory
from skill2real_ros.perception.recognition.catalogue import load_catalogue, save_index
from skill2real_ros.robot.driven import DrivenRobot

MUGS = "libero_90:65"  # red, white, and yellow and white mugs, and two plates


@pytest.fixture(scope="module")
def default():
    with Executor(load_memory("default")) as executor:
        yield executor


def test_a_task_that_makes_no_sense_is_refused_without_motion(simulator, robot, default):
    simulator.reset(BASKET, 0)
    before = robot.state()
    for instruction, verdict, code in [
        ("put the banana in the basket", "question", ErrorCode.UNKNOWN_OBJECT),
        ("put the ketchup in the tomato sauce", "refused", ErrorCode.NOT_UNDERSTOOD),
        ("put the basket in the basket", "refused", ErrorCode.NOT_UNDERSTOOD),
        ("put it in the basket", "question", ErrorCode.NOT_UNDERSTOOD),
        ("dance", "refused", ErrorCode.NOT_UNDERSTOOD),
        (" ", "refused", ErrorCode.INVALID_ARGUMENT),
        ("put " * 1000, "refused", ErrorCode.INVALID_ARGUMENT),
    ]:
        outcome = default.run_task(robot, instruction)
        assert (outcome.verdict, outcome.error) == (verdict, code), instruction
    assert robot.state() == before


def test_it_looks_around_for_an_absent_thing_and_touches_nothing(simulator, robot, default):
    simulator.reset(BASKET, 0)
    outcome = default.run_task(robot, "put the milk in the basket")
    assert outcome.error == ErrorCode.NOT_FOUND and "ketchup" in outcome.message
    assert any(step.call == "move_to" for step in outcome.steps)
    moments = simulator.finish()[0].moments
    assert not any("@hand" in body.touching for m in moments for body in m.bodies.values())


def test_it_does_not_unpack_a_basket_to_make_room(simulator, robot, default):
    simulator.reset(BASKET, 0)
    for thing in ("ketchup", "cream cheese"):
        assert default.run_task(robot, f"put the {thing} in the basket").verdict == "done"
    scene = simulator.scene
    basket, *things = (
        scene.data.xpos[scene.things[f"{name}_1"], :2]
        for name in ("basket", "ketchup", "cream_cheese")
    )
    assert np.abs(things - basket).max() < 0.07
    outcome = default.run_task(robot, "put the tomato sauce in the basket")  # for which it is small
    is_packed = np.abs(scene.data.xpos[scene.things["ketchup_1"], :2] - basket).max() < 0.07
    assert is_packed or "taken out of the bin" in outcome.message


def found(simulator, robot, default, phrase):
    """The simulator's name for what the phrase is taken to mean."""
    plan = default.plan(robot, f"pick up the {phrase}")
    assert plan.status == "ready", plan.message
    if spot := re.search(r"\((.*), (.*)\)", plan.goals[0].text):
        x, y = map(float, spot.groups())
    else:
        x, y, _ = vars(robot.locate(plan.goals[0].thing).box.center).values()
    scene, base = simulator.scene, simulator.base_from_world
    spots = {n: (base @ [*scene.data.xpos[body], 1])[:2] for n, body in scene.things.items()}
    return min(spots, key=lambda name: np.linalg.norm(spots[name] - [x, y]))


def test_alike_things_are_told_apart(simulator, robot, default):
    simulator.reset(MUGS, 12)
    for phrase, thing in {
        "left plate": "plate_1",
        "tallest cup": "red_coffee_mug_1",
        "plate farthest from the left plate": "plate_2",
    }.items():
        assert found(simulator, robot, default, phrase) == thing, phrase


def test_an_untaught_thing_is_chosen_by_colour_or_size(simulator, cell, default, tmp_path):
    catalogue = load_catalogue(cell.catalogue)
    folder = shutil.copytree(ROOT / "catalogues" / "libero", tmp_path / "catalogue")
    kept = {name: catalogue.items[name] for name in ("basket", "cream cheese")}
    save_index(folder, catalogue.source, kept)
    robot = DrivenRobot(simulator, cell.model_copy(update={"catalogue": str(folder)}))
    simulator.reset(BASKET, 12)
    assert {thing.name for thing in robot.objects()} == {"", "basket", "cream cheese"}
    for phrase, thing in {
        "tallest thing": "ketchup_1",
        "brown thing": "ketchup_1",
        "smallest object": "cream_cheese_1",
    }.items():
        assert found(simulator, robot, default, phrase) == thing, phrase
    for phrase in ("gadget", "brown flange", "glass"):
        assert default.plan(robot, f"put the {phrase} in the basket").status == "question"
    outcome = default.run_task(robot, "put all the cheeses in the basket")
    assert outcome.verdict == "unsure" and "not recognise" in outcome.message, outcome.message
    assert [fate.why for fate in outcome.fates] == ["", *["not recognised"] * 3]


def test_a_cell_with_a_low_force_limit_does_the_same_task(simulator, cell, default):
    simulator.reset(BASKET, 0)
    robot = DrivenRobot(simulator, cell.model_copy(update={"max_force": 30.0}))
    outcome = default.run_task(robot, "put the alphabet soup in the basket")
    evidence = simulator.finish()[0]
    assert not outcome.error and evidence.success and evidence.peak_force < 30


def test_it_opens_what_is_shut_and_fills_before_it_closes(simulator, robot, default):
    simulator.reset("libero_90:8", 0)  # a shut cabinet; its goal is the bowl in the open drawer
    outcome = default.run_task(robot, "close the top drawer and put the bowl in the top drawer")
    assert outcome.error == ErrorCode.NONE, outcome.message
    assert [holds for _, holds in simulator.scene.goals()] == [False, True]


def test_two_things_share_a_basket_without_being_asked_how(simulator, robot, default):
    simulator.reset(BASKET, 0)
    outcome = default.run_task(robot, "put the ketchup and the tomato sauce in the basket")
    assert outcome.error == ErrorCode.NONE, outcome.message
    bodies = simulator.finish()[0].moments[-1].bodies
    assert all("basket_1" in bodies[name].touching for name in ("ketchup_1", "tomato_sauce_1"))


def test_what_was_picked_up_is_put_down_by_a_later_task(simulator, robot, default):
    simulator.reset(BASKET, 0)
    assert default.run_task(robot, "pick up the ketchup").verdict == "done"
    assert robot.slip().status == "firm"
    outcome = default.run_task(robot, "put it down")
    assert outcome.verdict == "done" and outcome.goals[0].thing == "ketchup", outcome.message
    assert simulator.finish()[0].moments[-1].bodies["ketchup_1"].touching == ["@world"]

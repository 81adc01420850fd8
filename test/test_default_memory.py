import json
import shutil
from types import SimpleNamespace

import numpy as np
import pytest
from helpers import BASKET, ROOT

from skill2real_ros.api import ErrorCode
from skill2real_ros.api.robot import DrivenRobot
from skill2real_ros.executor.executor import Executor
from skill2real_ros.memory.store import load_memory
from skill2real_ros.names import plain
from skill2real_ros.perception.catalogue import load_catalogue, save_index

MUGS = "libero_90:65"  # red, white, and yellow and white mugs, and two plates


@pytest.fixture(scope="module")
def default():
    with Executor(load_memory("default")) as executor:
        yield executor


def read(default, instruction):
    outcome = default.run_skill(None, "read_instruction", json.dumps({"instruction": instruction}))
    assert outcome.error == ErrorCode.NONE, outcome.message
    return [tuple(readings[0].values()) for readings in outcome.value]


@pytest.mark.parametrize(
    "instruction",
    [
        "pick up the cream cheese and put it in the basket",
        "  Please, put the Cream-Cheese into the BASKET!\r\n",
        "Could you take cream cheese, then place it inside basket?",
    ],
)
def test_instructions_are_read_as_people_type_them(default, instruction):
    assert read(default, instruction) == [("in", "cream cheese", "basket")]


@pytest.mark.parametrize(
    ("instruction", "jobs"),
    [
        ("put the can on the left on the left plate", [("on", "can leftmost", "left plate")]),
        ("set the can on the left side of the tray", [("left", "can", "tray")]),
        ("put the can, the box and the cup in the bin", [("in", "can and box and cup", "bin")]),
        (
            "put the can in the bin and the box behind the cup",
            [("in", "can", "bin"), ("back", "box", "cup")],
        ),
        (
            "Open the bin. After that, drop the red and blue can inside and shut it",
            [("open", "", "bin"), ("in", "red&blue can", "it"), ("close", "", "it")],
        ),
        ("put tile A in a tray", [("in", "tile a", "tray")]),
        (
            "take a can and put it in the bin and the box on the mat",
            [("in", "can", "bin"), ("on", "box", "mat")],
        ),
        ("switch the lamp off, thanks", [("turn off", "", "lamp")]),
    ],
)
def test_clauses_lists_and_sides_are_told_apart(default, instruction, jobs):
    assert read(default, instruction) == jobs


def test_a_refusal_names_the_words_that_were_not_understood(robot, default):
    outcome = default.run_task(robot, "Put the bowl in the tray, then place it somewhere warm")
    assert outcome.error == ErrorCode.NOT_UNDERSTOOD
    assert "somewhere warm" in outcome.message and "tray" not in outcome.message


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        ("tile a", "Tile A"),
        ("m2 5 spacer", "M2.5 spacer"),
        ("nut and bolt", "nut and bolt"),
        ("clip on lens", "clip-on lens"),
        ("centre punch", "centre punch"),
        ("no 5 screw", "No. 5 screw"),
        ("first gear", "first gear"),
        ("\u00e9crou", "e\u0301crou"),
        ("\u092a\u0947\u0902\u091a", "\u092a\u0947\u0902\u091a"),
    ],
)
def test_whatever_was_taught_can_be_asked_for(default, name, typed):
    taught = SimpleNamespace(names=lambda: [name, "tray"])
    words = json.dumps({"instruction": f"put the {typed} in the tray"})
    [(action, thing, place)] = read(default, default.run_skill(taught, "keep_names", words).value)
    assert (action, plain(thing), place) == ("in", name, "tray")


@pytest.mark.parametrize(
    ("instruction", "named"),
    [
        ("put the ketchup but not the soup in the basket", "but"),
        ("put the ketchup or the soup in the basket", "or"),
        ("pick up the soup, put the ketchup in the basket", "soup"),
        ("pick up the ketchup and put it not in the basket", "ketchup"),
        ("put the red spicy ketchup in the basket", "spicy"),
        ("put the first soup in the basket", "first"),
        ("put the ketchup in the basket gently", "gently"),
        ("put everything except the ketchpu in the basket", "ketchpu"),
        ("put the left soups in the basket", "left soups"),
        ("put the thing in the basket", "any of 4"),
        ("open x" + " and x" * 165, "over 40"),
        ("put " + "left " * 190 + "soup in basket", "over 20"),
    ],
    ids=lambda text: text[:40],
)
def test_a_word_with_no_use_is_refused_by_name(simulator, robot, default, instruction, named):
    simulator.reset(BASKET, 0)
    before = robot.state()
    outcome = default.run_task(robot, instruction)
    assert outcome.error in (ErrorCode.NOT_UNDERSTOOD, ErrorCode.UNKNOWN_OBJECT)
    assert named in outcome.message and robot.state() == before


def test_a_task_that_makes_no_sense_is_refused_without_motion(simulator, robot, default):
    simulator.reset(BASKET, 0)
    before = robot.state()
    for instruction, code in [
        ("put the banana in the basket", ErrorCode.UNKNOWN_OBJECT),
        ("put the ketchup in the tomato sauce", ErrorCode.NOT_FOUND),
        ("put the basket in the basket", ErrorCode.SKILL_FAILED),
        ("put it in the basket", ErrorCode.NOT_UNDERSTOOD),
        ("dance", ErrorCode.NOT_UNDERSTOOD),
        (" ", ErrorCode.INVALID_ARGUMENT),
        ("put " * 1000, ErrorCode.INVALID_ARGUMENT),
    ]:
        assert default.run_task(robot, instruction).error == code, instruction
    assert robot.state() == before


def test_it_looks_around_for_an_absent_thing_and_touches_nothing(simulator, robot, default):
    simulator.reset(BASKET, 0)
    outcome = default.run_task(robot, "put the milk in the basket")
    assert outcome.error == ErrorCode.NOT_FOUND and "ketchup" in outcome.message
    assert any(step.call == "move_to" for step in outcome.steps)
    moments = simulator.finish()[0].moments
    assert not any("@hand" in body.touching for m in moments for body in m.bodies.values())


def found(simulator, robot, default, phrase):
    """The simulator's name for what the phrase is taken to mean."""
    outcome = default.run_skill(robot, "find", json.dumps({"phrase": phrase}))
    assert outcome.error == ErrorCode.NONE, outcome.message
    x, y = outcome.value.box.center.x, outcome.value.box.center.y
    scene, base = simulator.scene, simulator.base_from_world
    spots = {n: (base @ [*scene.data.xpos[body], 1])[:2] for n, body in scene.things.items()}
    return min(spots, key=lambda name: np.linalg.norm(spots[name] - [x, y]))


def test_alike_things_are_told_apart(simulator, robot, default):
    simulator.reset(MUGS, 12)
    for phrase, thing in {
        "left plate": "plate_1",
        "tallest cup": "red_coffee_mug_1",
        "plate farthest from left plate": "plate_2",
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
    for phrase in ("gadget", "brown gadget", "glass"):
        outcome = default.run_skill(robot, "find", json.dumps({"phrase": phrase}))
        assert outcome.error == ErrorCode.UNKNOWN_OBJECT
    outcome = default.run_task(robot, "put all the cheeses in the basket")
    assert outcome.error == ErrorCode.SKILL_FAILED and "not recognise" in outcome.message
    assert [fate.why for fate in outcome.fates] == ["not recognised"] * 3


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

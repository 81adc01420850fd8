"""Which things, in which order and to which spot. The skills run as plain Python."""

import pytest
from tabletop_props import add_place, part

from memories.default.brain.choose_spot import choose_spot, gap_between
from memories.default.brain.find import find, find_all
from memories.default.brain.ground import ground
from memories.default.brain.in_order import in_order
from memories.default.brain.look_again import first_seen
from memories.default.brain.read_instruction import read_instruction
from memories.default.brain.run_task import run_task
from memories.default.brain.selected import selected
from memories.default.cerebellum.try_move import try_line, try_move
from skill2real_ros.skill import (
    FakeRobot,
    InvalidArgument,
    NoPath,
    NotUnderstood,
    SkillFailed,
    Unreachable,
    robot,
)


@pytest.fixture
def fake():
    with FakeRobot() as fake:
        yield fake


def grounded(instruction):
    world = [first_seen(thing) for thing in robot.objects()]
    return ground(read_instruction(instruction), world), world


def told(goals):
    return [(g.action, g.thing and g.thing.seen.name, g.place.seen.name, g.part) for g in goals]


@pytest.mark.parametrize(
    ("phrase", "wanted"),
    [
        ("left can", 0),
        ("can rightmost", 2),
        ("middle can", 1),
        ("tallest can", 1),
        ("red can", 2),
        ("can next to plate", 0),
        ("can farthest from plate", 2),
    ],
)
def test_alike_things_are_told_apart(fake, phrase, wanted):
    cans = [
        fake.add("can", (0.5, -0.2)),
        fake.add("can", (0.5, 0.0), (0.05, 0.05, 0.12)),
        fake.add("can", (0.5, 0.2), colors=["red"]),
    ]
    fake.add("plate", (0.6, -0.3))
    assert find(phrase) == cans[wanted]


def test_a_count_is_met_or_refused(fake):
    cans = [fake.add("can", (0.5, y)) for y in (0.0, 0.1)]
    assert find_all("both cans") == find_all("cans") == cans
    with pytest.raises(SkillFailed, match="only 2"):
        find_all("three cans")


def test_a_set_is_selected_by_kind_colour_and_size(fake):
    small = fake.add("nut", size=(0.02, 0.02, 0.01), colors=["red"])
    large = fake.add("nut", size=(0.04, 0.04, 0.02), colors=["blue"])
    bolt, things, divides = fake.add("bolt", colors=["red"]), robot.objects(), {}
    assert selected("red parts", things, {}) == [small, bolt]
    assert selected("large nuts", things, divides) == [large]
    assert selected("large nuts", [small], divides) == []  # once the large are gone
    with pytest.raises(NotUnderstood, match="all of a size"):
        selected("large nuts", [small], {})


@pytest.fixture
def kitchen(fake):
    drawer = [part("top drawer", (0.7, 0.3)), part("top drawer handle", (0.6, 0.3), "slide")]
    fake.add("cabinet", (0.7, 0.3), (0.25, 0.25, 0.2), parts=drawer)
    fake.add("microwave", (0.7, -0.3), parts=[part("door handle", (0.6, -0.3), "hinge")])
    fake.add("stove", (0.3, -0.3), parts=[part("knob", (0.3, -0.3), "hinge")])
    for number, name in enumerate(("bowl", "plate", "can")):
        fake.add(name, (0.3, 0.1 * number - 0.15))


def test_pronouns_and_parts_are_grounded(kitchen):
    goals, _ = grounded("open the top drawer of the cabinet and put the bowl in it")
    assert told(goals) == [
        ("open", None, "cabinet", "top drawer handle"),
        ("in", "bowl", "cabinet", "top drawer"),
    ]
    assert told(grounded("turn on the stove")[0]) == [("open", None, "stove", "knob")]


@pytest.mark.parametrize(
    ("instruction", "cause"),
    [
        ("turn on the microwave", "cannot turn on the microwave, which has a door handle"),
        ("open the stove", "cannot open the stove, which has a knob"),
        ("open the bowl", "nothing that opens"),
        ("put it on the plate", "what 'it' stands for"),
    ],
)
def test_what_cannot_be_grounded_is_refused(kitchen, instruction, cause):
    with pytest.raises(NotUnderstood, match=cause):
        grounded(instruction)


@pytest.mark.parametrize(
    ("instruction", "order"),
    [
        ("close the top drawer and put the bowl in the top drawer", [1, 0]),
        ("put the bowl in the top drawer and open the top drawer", [1, 0]),
        ("put the can on the bowl and put the bowl on the plate", [1, 0]),
        ("turn on the stove and put the can on the plate", [0, 1]),
    ],
)
def test_a_goal_waits_only_for_those_that_must_come_first(kitchen, instruction, order):
    goals, _ = grounded(instruction)
    assert in_order(goals) == [goals[index] for index in order]


def test_a_thing_takes_the_middle_of_a_place_unless_it_must_share_it(fake):
    basket = add_place(fake, "basket", (0.5, 0.25))
    fake.add("can", (0.5, -0.1))
    fake.add("jar", (0.5, -0.2))
    (first, second), world = grounded("put the can and the jar in the basket")
    assert choose_spot(first, first.thing, world, []).box.center == basket.box.center
    share = choose_spot(first, first.thing, world, [second]).box
    first.thing.expected, first.thing.in_view = share.center, False
    other = choose_spot(second, second.thing, world, []).box
    assert gap_between(share, other) > 0
    assert all((box.center - basket.box.center).norm() < 0.11 for box in (share, other))


def test_work_on_a_set_fails_if_it_leaves_a_part_that_it_does_not_recognise(fake):
    tray = add_place(fake, "tray", (0.5, 0.25))
    fake.add("nut", (0.5, -0.1), (0.03, 0.03, 0.02))
    fake.add("", (0.4, -0.2), (0.03, 0.03, 0.02))
    with pytest.raises(SkillFailed, match="left 1 not recognised"):
        run_task("put all the nuts in the tray")
    fates = [(thing.name, place, why) for thing, place, why in fake.fates]
    assert fates == [("nut", "tray", ""), ("", "", "not recognised")]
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

"""What the default memory makes of words. Its skills run as plain Python, on a FakeRobot."""

import pytest
from tabletop_props import add_place

from memories.default.brain.read_instruction import read_instruction
from memories.default.brain.read_row import read_row
from memories.default.brain.read_sets import read_sets
from memories.default.brain.run_task import run_task
from skill2real_ros.core.protocol import MOTIONS
from skill2real_ros.skill import FakeRobot, NotUnderstood, SkillError, UnknownObject


def read(instruction):
    return [(job.action, job.thing, job.place) for job, *_ in read_instruction(instruction)]


@pytest.mark.parametrize(
    "instruction",
    [
        "pick up the cream cheese and put it in the basket",
        "  Please, put the Cream-Cheese into the BASKET!\r\n",
        "Could you take cream cheese, then place it inside basket?",
    ],
)
def test_instructions_are_read_as_people_type_them(instruction):
    assert read(instruction) == [("in", "cream cheese", "basket")]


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
def test_clauses_lists_and_sides_are_told_apart(instruction, jobs):
    assert read(instruction) == jobs


def test_a_refusal_names_the_words_that_were_not_understood():
    with FakeRobot(), pytest.raises(NotUnderstood, match="somewhere warm") as caught:
        run_task("Put the bowl in the tray, then place it somewhere warm")
    assert "tray" not in caught.value.message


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
def test_a_word_with_no_use_is_refused_by_name(instruction, named):
    with FakeRobot() as fake, pytest.raises((NotUnderstood, UnknownObject), match=named):
        for number, name in enumerate(("alphabet soup", "cream cheese", "ketchup", "sauce")):
            fake.add(name, at=(0.5, -0.1 * number))
        add_place(fake, "basket", (0.5, 0.25))
        run_task(instruction)
    assert not any(call.name in MOTIONS for call in fake.calls)


@pytest.fixture
def bench():
    with FakeRobot(taught=["bracket", "tile 1", "tile 3", "tile 4"]) as fake:
        for number, name in enumerate(("cup", "tray", "left bin", "right bin")):
            add_place(fake, name, (0.7, 0.25 * number - 0.4))
        add_place(fake, "mat", (0.3, 0.3), "top")
        fake.add("nut", (0.5, 0.0), (0.02, 0.02, 0.01))
        yield fake


@pytest.mark.parametrize(
    ("instruction", "rules"),
    [
        (
            "Please put the NUTS into the cup; everything else goes in the tray.\r\n",
            [("nuts", "cup", []), ("everything else", "tray", [])],
        ),
        ("put everything in the tray, except for the nuts", [("everything", "tray", ["nuts"])]),
        (
            "Sort the parts by size into the cup and the tray",
            [("small parts", "cup", []), ("large parts", "tray", [])],
        ),
        ("put the nut in the tray", []),
    ],
)
def test_instructions_for_sets_are_read_as_rules(bench, instruction, rules):
    assert [(r.words, r.place.seen.name, r.excepted) for r in read_sets(instruction)] == rules


@pytest.mark.parametrize(
    ("instruction", "cause"),
    [
        ("put all the brakets in the tray", "Did you mean 'bracket'"),
        ("put each nut in the bin", "left bin or the right bin"),
    ],
)
def test_a_slip_or_an_ambiguous_place_is_named(bench, instruction, cause):
    with pytest.raises(SkillError, match=cause):
        run_task(instruction)


def test_a_row_is_read_in_its_order(bench):
    row = read_row("Arrange the tiles on the mat in the order 3, 1, 4.")
    assert row == (["tile 3", "tile 1", "tile 4"], "mat")

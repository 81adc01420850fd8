"""What the default memory's words make of instructions. It runs as plain Python, on a FakeRobot."""

import pytest
from tabletop_props import add_place

from memories.default.brain import run_task
from skill2real_ros.brain.grounding.grounder import Grounder
from skill2real_ros.brain.repertoire import Repertoire
from skill2real_ros.core.errors import Skill2RealError
from skill2real_ros.skill import FakeRobot
from skill2real_ros.skill.brain import knowledge_of, task_world


def goals(instruction):
    world = task_world()
    repertoire = Repertoire(knowledge_of(run_task), world.robot.arms())
    agenda = Grounder(instruction, [], world, repertoire).start()
    return [f"{g.thing.seen.name} {g.relation} {g.place.seen.name}" for g in agenda.goals]


@pytest.fixture
def table():
    with FakeRobot(taught=["bracket", "tomato sauce"]) as fake:
        for number, name in enumerate(("tray", "left bin", "right bin")):
            add_place(fake, name, (0.7, 0.25 * number - 0.4))
        fake.add("ketchup", (0.5, -0.2), (0.05, 0.04, 0.15), ["red"])
        fake.add("white mug", (0.5, 0.0), (0.1, 0.08, 0.1), ["white"])
        fake.add("nut", (0.5, 0.2), (0.02, 0.02, 0.01), ["yellow"])
        yield fake


@pytest.mark.parametrize(
    ("instruction", "expected"),
    [
        ("Could you tidy up by getting that red condiment into the tray?", ["ketchup in tray"]),
        ("stash the bottle of catsup in the bin on the left", ["ketchup in left bin"]),
        ("the thing you drink coffee from goes behind the nut", ["white mug back nut"]),
        ("gently set the tallest object on the left side of the tray", ["ketchup left tray"]),
        ("put the thing between the ketchup and the nut in the tray", ["white mug in tray"]),
        ("put everything in the tray, except for the nuts and the cup", ["ketchup in tray"]),
        (
            "Sort the parts by size into the left bin and the tray",
            ["ketchup in tray", "white mug in tray", "nut in left bin"],
        ),
    ],
)
def test_everyday_words_are_known(table, instruction, expected):
    assert goals(instruction) == expected


@pytest.mark.parametrize(
    ("instruction", "cause"),
    [
        ("put the glass in the tray", "glass"),
        ("put the tomato sauce in the tray", "do not see 'the tomato sauce'"),
        ("put all the brakets in the tray", "do not see 'all the brackets'"),
        ("put each nut in the bin", "left bin or the right bin"),
        ("put the thing you cut bread with in the tray", "cut bread"),
        ("pour the ketchup into the tray", "no skill to 'pour'"),
        ("put the tray in the ketchup", "ketchup"),
    ],
)
def test_a_near_miss_is_not_acted_on(table, instruction, cause):
    with pytest.raises(Skill2RealError, match=cause):
        goals(instruction)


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
        ("o ring", "O-ring"),
        ("aaa battery", "AAA battery"),
        ("2 x 4 brick", "2 x 4 brick"),
        ("10 mm socket", "10 mm socket"),
        ("baker s tin", "baker's tin"),
        ("\u00e9crou", "e\u0301crou"),
        ("\u092a\u0947\u0902\u091a", "\u092a\u0947\u0902\u091a"),
    ],
)
@pytest.mark.parametrize("is_taught_as_typed", [False, True])
def test_whatever_was_taught_can_be_asked_for(table, name, typed, is_taught_as_typed):
    table.add(name, (0.4, 0.1))
    if is_taught_as_typed:
        table.answer("names", [typed, "tray", "nut"])
    assert goals(f"put the {typed} in the tray") == [f"{name} in tray"]

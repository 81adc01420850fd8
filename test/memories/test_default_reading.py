"""What the default memory's words make of instructions. It runs as plain Python, on a FakeRobot."""

import pytest
from tabletop_props import add_place

from memories.default.brain import run_task
from skill2real_ros.brain.agenda import Question
from skill2real_ros.brain.grounding.grounder import Grounder
from skill2real_ros.brain.repertoire import Repertoire
from skill2real_ros.core.errors import Skill2RealError
from skill2real_ros.skill import FakeRobot
from skill2real_ros.skill.brain import knowledge_of, task_world


def agenda_of(instruction, *answers):
    world = task_world()
    repertoire = Repertoire(knowledge_of(run_task), world.robot.arms())
    return Grounder(instruction, answers, world, repertoire).start()


def goals(instruction):
    return [
        " ".join(filter(None, [g.thing.seen.name, g.relation, g.place and g.place.seen.name]))
        for g in agenda_of(instruction).goals
    ]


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
        ("put the nut in the tray, dinner is at six", ["nut in tray"]),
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
    ("instruction", "expected"),
    [
        ("take a nut and put it in the tray", "nut in tray"),
        ("grab any nut, lift it and put it in the tray", "nut in tray"),
        ("remove a nut", "nut down"),
        ("take a nut away", "nut aside"),
    ],
)
def test_a_free_choice_may_be_of_the_only_one(table, instruction, expected):
    assert goals(instruction) == [expected]


@pytest.mark.parametrize(
    "words",
    [
        "all but one nut in the tray",
        "all but one of the nuts in the tray",
        "all the nuts but one in the tray",
        "the nuts in the tray, except one",
        "the nuts in the tray but leave one",
    ],
)
def test_it_asks_which_one_to_leave(table, words):
    other = table.add("nut", (0.4, -0.2), (0.02, 0.02, 0.01))
    with pytest.raises(Skill2RealError, match="Which do you mean by"):
        agenda_of(f"put {words}")
    (goal,) = agenda_of(f"put {words}", "the right one").goals
    assert goal.thing.seen.box == other.box


@pytest.mark.parametrize(
    "instruction",
    [
        "I need two. Put nuts in the tray",
        "I only need one. Put the nuts in the tray",
        "I need two nuts. Put nuts in the tray",
        "Just two: put nuts in the tray",
        "Half is enough. Put the nuts in the tray",
        "I don't need them all. Put nuts in the tray",
        "There is only room for two. Put the nuts in the tray",
        "Put nuts in the tray. A couple will do.",
        "Put nuts in the tray, a few is fine",
        "put every other nut in the tray",
    ],
)
def test_an_amount_is_never_passed_over(table, instruction):
    table.add("nut", (0.4, -0.2), (0.02, 0.02, 0.01))
    table.add("nut", (0.4, 0.0), (0.02, 0.02, 0.01))
    with pytest.raises(Question):
        agenda_of(instruction)


@pytest.mark.parametrize(
    ("instruction", "count"),
    [
        ("I need two nuts. Put them in the tray", 2),
        ("There are three nuts. Put two in the tray", 2),
        ("Order 12: put the nuts in the tray", 3),
        ("leave the left nut alone and put every other nut in the tray", 2),
    ],
)
def test_an_amount_that_the_request_meets_is_no_obstacle(table, instruction, count):
    table.add("nut", (0.4, -0.2), (0.02, 0.02, 0.01))
    table.add("nut", (0.4, 0.0), (0.02, 0.02, 0.01))
    assert goals(instruction) == ["nut in tray"] * count


@pytest.mark.parametrize(
    ("words", "count"),
    [
        ("left bin, not the right one", 2),
        ("left bin rather than the right one", 2),
        ("left bin, not in the right one", 2),
        ("left bin, except the right one", 1),
        ("tray, not the right one", 1),
    ],
)
def test_a_contrast_of_places_leaves_out_no_thing(table, words, count):
    table.add("nut", (0.4, -0.2), (0.02, 0.02, 0.01))
    assert len(goals(f"put the nuts in the {words}")) == count


@pytest.mark.parametrize(
    ("instruction", "expected"),
    [
        ("put the ketchup in a bin, but not the left one", ["ketchup in right bin"]),
        ("put the ketchup in a bin, but not the right one", ["ketchup in left bin"]),
        ("put the ketchup in one of the bins, just not the left one", ["ketchup in right bin"]),
        ("put the nuts in the tray. The left one can stay.", ["nut in tray"]),
        ("put the ketchup in the tray, it's for the mug", ["ketchup in tray"]),
        ("put the mug in the tray. And the ketchup.", ["ketchup in tray", "white mug in tray"]),
        ("put the mug in the tray. The ketchup too.", ["ketchup in tray", "white mug in tray"]),
        ("red ketchup left bin, mug in the tray", ["ketchup in left bin", "white mug in tray"]),
        ("put the ketchup next to the mug, on its right", ["ketchup right white mug"]),
        ("everything in the tray, but I'm ill so no nuts or mug", ["ketchup in tray"]),
        ("put the ketchup in a bin. The left one.", ["ketchup in left bin"]),
        ("put the ketchup in the left bin. No wait, the right one", ["ketchup in right bin"]),
        (
            "put the ketchup and the mug in the tray. Oops, make that a nut instead of the mug",
            ["ketchup in tray", "nut in tray"],
        ),
        (
            "put one of each part in the tray",
            ["ketchup in tray", "nut in tray", "white mug in tray"],
        ),
        (
            "put everything that is not in a bottle in the tray",
            ["nut in tray"] * 2 + ["white mug in tray"],
        ),
    ],
)
def test_small_words_are_heeded(table, instruction, expected):
    table.add("nut", (0.4, -0.2), (0.02, 0.02, 0.01))
    assert sorted(goals(instruction)) == expected


def test_a_correction_is_of_whichever_it_would_change(table):
    other = table.add("nut", (0.4, -0.2), (0.02, 0.02, 0.01))
    (goal,) = agenda_of("put the right nut in the tray. No wait, the left one").goals
    assert goal.thing.seen.box == other.box
    with pytest.raises(Question, match="Which do you mean by 'the left one'"):
        agenda_of("put the right nut in the right bin. No wait, the left one")


@pytest.mark.parametrize(
    "instruction",
    [
        "Once the nut is in the tray, it is small, put the mug in the left bin",
        "nut to the tray, mug to the left bin, in that order",
    ],
)
def test_an_order_is_kept(table, instruction):
    agenda = agenda_of(instruction)
    assert [(a.thing.seen.name, b.thing.seen.name) for a, b in agenda.order] == [
        ("nut", "white mug")
    ]


def test_a_kind_takes_in_a_name_that_ends_with_a_narrower_kind(table):
    table.add("tomato sauce", (0.4, 0.1))
    expected = ["ketchup in tray", "tomato sauce in tray"]
    assert sorted(goals("put all the food in the tray")) == expected


def test_a_list_keeps_its_order_when_a_pronoun_stands_for_it(table):
    agenda = agenda_of("Nut first, then ketchup, both into the tray")
    assert [(a.thing.seen.name, b.thing.seen.name) for a, b in agenda.order] == [("nut", "ketchup")]


def test_numbers_in_a_list_are_names_and_not_counts(table):
    table.add("tile 2", (0.4, -0.1))
    table.add("tile 3", (0.4, 0.1))
    assert goals("put 2 and 3 in the tray") == ["tile 2 in tray", "tile 3 in tray"]
    row = agenda_of("Arrange 3 and 2 in the tray, from left to right.").goals
    assert [goal.thing.seen.name for goal in row] == ["tile 3", "tile 2"]
    with pytest.raises(Skill2RealError, match=r"\(2\) in the tray or put \(2 things\)"):
        goals("put 2 in the tray")


@pytest.mark.parametrize(("words", "is_left"), [("all the parts", True), ("everything", False)])
def test_a_stranger_on_the_table_is_no_part(table, words, is_left):
    table.add("", (0.35, 0.1))
    agenda = agenda_of(f"put {words} in the tray")
    assert len(agenda.strangers) == is_left
    assert any(goal.relation == "emptied" for goal in agenda.goals) != is_left


@pytest.mark.parametrize(
    ("instruction", "cause"),
    [
        ("put the glass in the tray", "glass"),
        ("put the tomato sauce in the tray", "do not see 'the tomato sauce'"),
        ("put all the brakets in the tray", "do not see 'all the brackets'"),
        ("put a nut in each bin", "none left for 'a nut'"),
        ("put the nuts in the tray, two at most", "two|most"),
        ("put the nuts in the tray, max 2", "max|2"),
        ("put all the nuts in the tray and leave a nut in the left bin", "a nut"),
        ("put the nuts in the tray (two will do)", "two"),
        ("put nuts in the tray, I need one", "one"),
        ("put the nut in the tray and in the left bin", "somewhere else"),
        ("take the nut and put it in the tray and in the left bin", "What is to go"),
        ("the nut goes in the tray and so does the mug", "does the mug"),
        ("put a nut in the tray, any but the yellow one", "any but"),
        ("put the nut in the tray and keep it shut the whole time", "whole time"),
        ("besides the mug, also put the nut in the tray", "to go too"),
        ("squeeze some ketchup into the tray", "'some'"),
        ("put the mug in the tray with both hands", "two arms"),
        ("put the nut in the tray. Sorry, the mug", "one more, or a correction"),
        ("put everything in the tray, all except the mug", "one more, or a correction"),
        ("put the nut in the tray. Not that tray, the other one", "After 'not that tray"),
        ("put the nut and the mug in the tray. Actually the nut goes in the left bin", "the rest"),
        ("put the nut in the tray after I have left", "have left"),
        ("put the nut in the tray without touching it", "without touching"),
        ("put the nut in the tray. Sorry, that message wasn't for you", "not for you"),
        ("put the ketchup in the tray, opened", "ketchup"),
        ("put the nut in a bin, but not the left one and not the right one", "bin|one"),
        ("put the nut in a bin. The left one is full so use the right", "full|right"),
        ("put the nut in the tray. Sorry, wrong chat.", "wrong"),
        ("put the nut in the tray, assuming Ben agrees", "assuming"),
        ("put the nuts in the tray. How many I'll tell you.", "how many"),
        ("put the nut in the tray. Hold off on all of that.", "hold off"),
        ("why would anyone put the nut in the tray?", "question"),
        ("my brother keeps saying put the nut in the tray", "brother|saying"),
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

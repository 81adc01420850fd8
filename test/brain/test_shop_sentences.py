"""Quantities, kits, poses, patterns and bound wordings."""

from dataclasses import replace

import pytest
from kitchen import Kitchen, goals

from skill2real_ros.core.errors import Skill2RealError
from skill2real_ros.executor.signatures import paced
from skill2real_ros.skill import Check, Finding, Knowledge, Selector, Vec3, Word
from skill2real_ros.skill.brain import task_world

TABLES = {
    "verb": {
        "over": "flip, turn over",
        "put": "load, crate",
        "turned": "turn, rotate",
        "move": "push, shove",
        "replace": "replace",
        "remove": "remove",
    },
    "side": {"clockwise": "clockwise"},
    "pose": {"over": "the other way up", "upright": "on end", "capped": "milk down"},
    "destination": {"basket": "crate"},
    "refill": {"there": "load"},
    "making": {"kit": "make up"},
    "batch": {"container": "kit, kits"},
    "manner": {"slow": "gently", "usual": "quickly"},
    "way": {"pushed": "push"},
    "working": {"pressed": "push"},
    "phrase": {
        "wound": "turn the cabinet to the right",
        "freed": "unbolt the cabinet. Then lift it",
        "sunk": "shove the cabinet down",
        "aired": "open the basket",
        "elsewhere": "open the hatch",
    },
}
RELATIONS = "posed pushed turned pressed wound freed sunk aired elsewhere".split()


def lies_in(_, things, marks):
    return [float((t.expected - marks[0].expected).norm() < 0.1) for t in things]


def knowledge(aim=None):
    check = Check(RELATIONS + ["in"] * bool(aim), lambda _: Finding(False), str, aim)
    words = [Word(kind, *pair) for kind, table in TABLES.items() for pair in table.items()]
    return [Knowledge(words=words, checks=[check], selectors=[Selector(["from"], lies_in, 0.5)])]


def agenda(text, aim=None):
    with Kitchen(*knowledge(aim)) as kitchen:
        return kitchen.grounder(text).start()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("put 2 off nut in the tray", "in nut2 tray; in nut3 tray"),
        ("2x nut, 1x milk -> tray", "in nut2 tray; in nut3 tray; in milk tray"),
        ("the tray needs a nut and a milk", "in nut2 tray; in milk tray"),
        ("make up two kits of a nut", "in nut2 basket; in nut3 tray"),
        ("make up a kit in the tray: one nut and one milk", "in nut2 tray; in milk tray"),
        ("crate the milk", "in milk basket"),
        ("put the milk down", "down milk"),
        ("push the milk left", "pushed milk left"),
        ("push the cabinet, then push it", "pressed cabinet; pressed cabinet"),
        ("please turn cabinet to the right", "wound cabinet"),
        ("rotate the cabinet clockwise", "wound cabinet"),
        ("push down the cabinet", "sunk cabinet"),
        ("open up the basket", "aired basket"),
        ("unbolt the cabinet and lift it, then crate the milk", "freed cabinet; in milk basket"),
    ],
)
def test_it_reads(text, expected):
    assert goals(text, more=knowledge()) == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("make up two kits", "Which parts go in each"),
        ("make up three kits of a nut", "a place for each, and it sees 2"),
        ("put all the nuts in the tray, 1 x 1 x 1", "room for 1, and not for 2"),
        ("put a dozen nuts in the tray", "only 2"),
        ("open the hatch", "hatch"),
        ("unbolt the cabinet", "unbolt"),
        ("turn the cabinet to the right and do not turn the cabinet to the right", "not to do so"),
    ],
)
def test_it_asks_or_refuses(text, cause):
    with pytest.raises(Skill2RealError, match=cause):
        goals(text, more=knowledge())


def test_an_answer_says_what_a_kit_has():
    assert goals("make up two kits", "a nut", more=knowledge()) == "in nut2 basket; in nut3 tray"


def test_what_a_place_has_counts_toward_its_kit_and_is_taken_for_no_other():
    with Kitchen(*knowledge()) as kitchen:
        kitchen.add("nut", (0.7, -0.3))
        own = kitchen.grounder("make up two kits of a nut").start().goals
    assert [(goal.thing.id, goal.place.seen.name) for goal in own] == [(2, "basket"), (7, "tray")]


@pytest.mark.parametrize(
    "text",
    ["replace the key with the milk", "remove the key from the tray and load the milk"],
)
def test_one_goes_where_another_was(text):
    with Kitchen(*knowledge()) as kitchen:
        kitchen.add("key", (0.7, -0.3))
        own = kitchen.grounder(text).start().goals
    assert [(g.thing.seen.name, g.place and g.place.seen.name) for g in own] == [
        ("key", None),
        ("milk", "tray"),
    ]


@pytest.mark.parametrize(
    ("text", "relation", "pose"),
    [
        ("turn the milk over", "posed", "over"),
        ("put the milk on end", "posed", "upright"),
        ("load the ketchup into the tray, milk down", "in", "capped"),
        ("pick up the milk, flip it and put it in the tray", "in", "over"),
    ],
)
def test_a_pose_is_part_of_the_goal(text, relation, pose):
    assert [(goal.relation, goal.pose) for goal in agenda(text).goals] == [(relation, pose)]


@pytest.mark.parametrize(
    ("words", "pattern"),
    [
        (", three by four, in two layers", (3, 4, 2)),
        (" 3x4x2", (3, 4, 2)),
        (" in 2 layers of 3 \u00d7 4", (3, 4, 2)),
        (" in 3 rows of 4", (3, 4, 0)),
        (" two high", (0, 0, 2)),
    ],
)
def test_so_is_a_pattern(words, pattern):
    own = agenda(f"crate the nuts{words}").goals
    assert [(goal.rows, goal.columns, goal.layers) for goal in own] == [pattern] * 2


@pytest.mark.parametrize("text", ["crate the milk on end", "crate the nuts 2 x 2"])
def test_a_memory_that_passes_over_either_is_refused(text):
    with pytest.raises(Skill2RealError, match="no skill"):
        agenda(text, lambda goal: replace(goal, pose="", rows=0))


@pytest.mark.parametrize(
    ("words", "degrees"),
    [("left", 90), ("30 degrees clockwise", -30), ("around", 180), ("a quarter turn right", -90)],
)
def test_a_turn_has_its_angle(words, degrees):
    [goal] = agenda(f"rotate the milk {words}").goals
    assert goal.amount == pytest.approx(degrees / 57.2958, abs=1e-3)


def test_a_second_turn_waits_for_the_first():
    own = agenda("rotate the milk left, then rotate it left")
    assert (len(own.goals), own.waiting) == (1, "rotate it left")


@pytest.mark.parametrize(("word", "pace"), [("gently", 0.5), ("quickly", 1.0)])
def test_gently_halves_the_pace(word, pace):
    with Kitchen(*knowledge()) as kitchen:
        kitchen.grounder(f"{word} put the milk in the tray").start()
        assert task_world().pace == pace


def test_the_pace_reaches_a_speed_however_it_is_given():
    down = Vec3(0, 0, -1)
    assert paced("move_until", [down, 0.1], {}, 0.5)["speed"] == 0.05
    assert paced("move_until", [down, 0.1, 5.0, 0.4], {}, 0.5)["speed"] == 0.2
    assert paced("grip", [0.0], {}, 0.5) == {"width": 0.0, "arm": ""}

"""A set that lies in a heap is one goal, whose things join their sets as they are laid out."""

from dataclasses import replace

import pytest
from kitchen import Kitchen, spelt

from skill2real_ros.skill import Check, Finding, Knowledge, Seat, Selector, Word
from skill2real_ros.skill.brain import known_things, task_world

IN_THE_TRAY = (0.7, -0.3)


def lies_in(_, things, marks):
    return [float((t.expected - marks[0].expected).norm() < 0.1) for t in things]


def kitchen(heap=IN_THE_TRAY, can_empty=True):
    check = Check(["emptied"] * can_empty, lambda _: Finding(False), str)
    words = [Word("verb", "clear", "empty")]
    own = Kitchen(
        Knowledge(words=words, checks=[check], selectors=[Selector(["from"], lies_in, 0.5)])
    )
    for name, shift in (("", 0.0), ("", 0.03), ("nut", -0.03)) if heap else ():
        own.add(name, (heap[0] + shift, heap[1]))
    return own


def written(agenda):
    return [spelt(g) + (f" to {g.other.seen.name}" if g.other else "") for g in agenda.goals]


def after_a_look(grounder, agenda):
    task_world().look()
    grounder.extend(agenda, False)
    return written(agenda)


@pytest.mark.parametrize(
    "text",
    [
        "move everything from the tray to the basket",
        "empty the tray into the basket",
        "take everything out of the tray and put it in the basket",
    ],
)
def test_everything_goes_straight_there_recognised_or_not(text):
    with kitchen() as own:
        agenda = own.grounder(text).start()
        assert written(agenda) == ["emptied tray inside to basket"] and not agenda.strangers
        assert len(known_things()) == 7


def test_a_memory_that_cannot_empty_has_a_goal_for_each_thing():
    with kitchen(can_empty=False) as own:
        agenda = own.grounder("move everything from the tray to the basket").start()
        assert written(agenda) == ["in nut9 basket"] and len(agenda.strangers) == 2


def test_a_deep_bin_is_emptied_whatever_its_things_are_taken_for():
    with kitchen(heap=None) as own:
        own.add("nut", IN_THE_TRAY)
        agenda = own.grounder("move everything from the tray to the basket").start()
        assert written(agenda) == ["emptied tray inside to basket"]


def test_a_tidy_tray_has_a_goal_for_each_thing_and_is_then_looked_into():
    with kitchen(heap=None) as own:
        [inside] = parts = own._things[5].parts
        parts[0] = replace(inside, box=replace(inside.box, top=0.02))
        own.add("nut", IN_THE_TRAY)
        grounder = own.grounder("move everything from the tray to the basket")
        assert written(agenda := grounder.start()) == ["in nut7 basket"]
        assert after_a_look(grounder, agenda)[1:] == ["emptied tray inside to basket"]


def test_a_kind_is_sought_in_the_heap_and_the_rest_goes_back():
    with kitchen() as own:
        grounder = own.grounder("put all the keys from the tray in the basket")
        assert written(agenda := grounder.start()) == ["emptied tray inside"]
        own.add("key", (0.3, 0.3))
        own.add("butter", (0.3, -0.4))
        own.add("key", (0.66, -0.25))  # still in the heap, where names count for nothing
        assert after_a_look(grounder, agenda)[1:] == ["in key basket", "in butter tray inside"]
        assert (agenda.goals[0], agenda.goals[2]) in agenda.order


@pytest.mark.parametrize("name", ["", "key"])
def test_what_is_spilt_is_fetched_and_what_lay_there_before_is_not(name):
    with kitchen() as own:
        grounder = own.grounder("empty the tray into the basket")
        agenda = grounder.start()
        own.add(name, (0.7, 0.0))
        assert after_a_look(grounder, agenda)[1:] == ["emptied to basket"]
        assert (agenda.goals[1].spot.x, agenda.goals[1].spot.y) == (0.7, 0.0)


@pytest.mark.parametrize(("x", "goals"), [(0.55, 2), (0.3, 1)])
def test_a_thin_thing_is_fetched_only_if_it_may_have_fallen_on_the_way(x, goals):
    with kitchen() as own:
        grounder = own.grounder("empty the tray into the basket")
        agenda = grounder.start()
        own.add("", (x, -0.1), (0.04, 0.026, 0.003))
        assert len(after_a_look(grounder, agenda)) == goals


def test_a_strip_with_no_width_joins_no_set():
    with kitchen() as own:
        grounder = own.grounder("put all the keys from the tray in the basket")
        agenda = grounder.start()
        own.add("key", (0.3, 0.3), (0.04, 0.0005, 0.007))
        assert after_a_look(grounder, agenda)[1:] == []


def test_a_heap_on_the_table_is_one_goal_beside_those_of_the_loose_things():
    with kitchen(heap=(0.3, 0.35)) as own:
        agenda = own.grounder("put everything in the basket").start()
        assert written(agenda)[0] == "emptied to basket" and len(agenda.goals) == 5


def test_a_tower_that_is_seen_as_one_part_is_a_heap():
    perched = Selector(
        ["perched"], lambda _, things, __: [float(t.seen.name == "key") for t in things], 0.5
    )
    checks = [Check(["emptied"], lambda _: Finding(False), str)]
    with Kitchen(Knowledge(checks=checks, selectors=[perched])) as own:
        own.add("key", (0.3, 0.35))
        assert written(own.grounder("put all the keys in the basket").start()) == ["emptied"]


def test_a_stranger_that_touches_a_member_is_left_alone():
    with kitchen(heap=(0.3, 0.35)) as own:
        agenda = own.grounder("put all the nuts in the basket").start()
        assert [goal.relation for goal in agenda.goals] == ["in"] * 3 and agenda.strangers


@pytest.mark.parametrize("source", ["", "from the tray "])
def test_the_rest_is_the_rest_of_the_same_bin(source):
    with kitchen(heap=None) as own:
        own.add("key", (0.66, -0.25))
        own.add("butter", (0.74, -0.35))
        text = f"put all the keys {source}in the basket and the rest in the top drawer"
        goals = written(own.grounder(text).start())
        assert "in key basket" in goals and "in butter cabinet top drawer" in goals
        assert ("in milk cabinet top drawer" in goals) == (not source)


@pytest.mark.parametrize(
    ("layers", "height", "left"), [(2, 0.036, ["key"]), (2, 0.018, []), (1, 0.036, [])]
)
def test_what_may_be_a_stack_on_a_grid_is_not_passed_over_by_its_name(layers, height, left):
    with kitchen(heap=None, can_empty=False) as own:
        own.add("nut", (IN_THE_TRAY[0] + 0.05, IN_THE_TRAY[1]))
        cell = own.add("key", IN_THE_TRAY, (0.03, 0.02, height)).box
        own.answer("seats", *[[Seat("cell", cell, False, layers, "", "")]] * 20)
        agenda = own.grounder("move all the nuts from the tray to the basket").start()
    assert [thing.seen.name for thing in agenda.strangers] == left


def test_one_that_the_arm_hid_at_the_start_joins_its_set_when_it_shows_again():
    with kitchen(heap=None, can_empty=False) as own:
        own.add("nut", (0.3, 0.6))
        own.add("nut", (0.3, 0.9))
        task_world().look()
        hidden = own._things.pop()
        grounder = own.grounder("put all the nuts in the basket")
        first = written(agenda := grounder.start())
        own._things.append(hidden)
        assert after_a_look(grounder, agenda) == [*first, "in nut8 basket"]

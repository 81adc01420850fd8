"""Parts that bury one another in a bin are judged together."""

from types import SimpleNamespace

from blocks import ARM, ORIGIN, seen

from skill2real_ros.brain.agenda import Agenda
from skill2real_ros.brain.bins import BURIED
from skill2real_ros.brain.monitor import Monitor
from skill2real_ros.brain.repertoire import Repertoire
from skill2real_ros.brain.world import World
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.skill import Check, Finding, Goal, Knowledge, Operator


def fill(parts, shown, astray=None, can_look=True):
    """The first few are `shown` in the bin. One may fall beside it, which a near look shows."""
    found = [seen(f"part {n}", n / 5, region=n) for n in range(parts + 1)]
    robot = SimpleNamespace(objects=lambda: found, parts=lambda _: [], arms=list)
    robot.observe = lambda brief=False: None
    world, dropped, looks = World(robot), set(), []
    world.look()
    world.is_a_bin = lambda _: True
    *things, place = world.things

    def drop(goal, _attempt):
        dropped.add(goal.thing.id)
        world.expect(goal.thing, place.expected)

    def look(_goal, _attempt):
        if not can_look:
            raise Skill2RealError(ErrorCode.NO_PATH, "no way there")
        looks.append(1)

    def is_in(goal):
        if goal.thing.id not in dropped or (goal.thing.id == astray and looks):
            return Finding(False, "elsewhere")
        return Finding(True, "seen") if goal.thing.id < shown else Finding(None, "hidden", ORIGIN)

    knowledge = Knowledge(
        checks=[Check(["in"], is_in, lambda _: "{thing} in {place}")],
        operators=[
            Operator("drop", ["in"], drop, attempts=1),
            Operator("look", ["seen"], look, attempts=3),
        ],
    )
    agenda = Agenda([Goal("in", thing, place) for thing in things], is_open=True)
    grounder = SimpleNamespace(start=lambda *_: agenda, extend=lambda *_: None)
    monitor = Monitor(world, Repertoire([knowledge], [ARM]), grounder)
    monitor.run()
    return monitor.account.reports(), len(looks)


def test_a_crowded_bin_takes_one_look_however_many_parts_are_buried():
    reports, looks = fill(20, shown=5)
    assert {report.verdict for report in reports} == {"done"} and looks == 1
    assert [report.reason for report in reports] == ["seen"] * 5 + [BURIED.why] * 15


def test_a_part_that_is_seen_beside_a_crowded_bin_has_failed():
    reports, _ = fill(8, shown=2, astray=4)
    assert [report.verdict for report in reports] == ["done"] * 4 + ["failed"] + ["done"] * 3


def test_no_part_is_taken_to_be_buried_among_few_or_in_a_bin_that_shows_none():
    assert [report.verdict for report in fill(5, shown=4)[0]] == ["done"] * 4 + ["unsure"]
    assert {report.verdict for report in fill(8, shown=0)[0]} == {"unsure"}


def test_no_part_is_taken_to_be_buried_if_the_look_from_above_failed():
    reports, _ = fill(8, shown=2, can_look=False)
    assert [report.verdict for report in reports] == ["done"] * 2 + ["unsure"] * 6

"""A cell's signals, a job's machine, and the goals on them."""

from contextlib import closing

import pytest
from helpers import refused
from hypothesis import given
from hypothesis import strategies as st
from tending import FOLDER, OPEN, SHUT, edited

from skill2real_ros.api import ErrorCode
from skill2real_ros.config import load_cell
from skill2real_ros.config.machine import Rule
from skill2real_ros.config.residual import Residual
from skill2real_ros.sim.machine import Machine
from skill2real_ros.suites.registry import load_task
from skill2real_ros.suites.simulator import SuiteSimulator

BOX = {"low": [0, 0, 0], "high": [1, 1, 1]}


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"outputs": {"start": {}}}, "give one of"),
        ({"outputs": {"start": {"ur_pin": 0, "topic": "go"}}}, "give one of"),
        ({"outputs": {"start": {"ur_pin": 18}}}, "17"),
        ({"outputs": {"start": {"topic": "my mill/go"}}}, "topic"),
        ({"outputs": {"start": {"ur_pin": 1, "max_age": 500}}}, "if it is in ms"),
        ({"outputs": {"busy": {"ur_pin": 1}}}, "both an input and an output"),
        ({"outputs": {"a": {"ur_pin": 1}, "b": {"ur_pin": 1}}}, "a and b are both on pin 1"),
        ({"outputs": {"a": {"topic": "mill/door_open"}}}, "door_open and a are both"),
        ({"zones": {"mill": BOX | {"open_when": {"bussy": False}}}}, "Did you mean 'busy'"),
        ({"zones": {"mill": BOX | {"open_when": {"start": False}}}}, "no input 'start'"),
        ({"zones": {"mill": BOX}}, "open_when"),
    ],
)
def test_a_cell_that_is_wired_wrongly_is_refused(tmp_path, changes, cause):
    with refused(ErrorCode.INVALID_FILE, cause):
        load_cell(edited(tmp_path, "cell.yaml", **changes))


def test_a_zone_moves_with_a_residual():
    cell = load_cell(FOLDER / "cell.yaml")
    residual = Residual.model_construct(offset=(0.01, 0.0, 0.0))
    zone = cell.model_copy(update={"residual": residual}).corrected().zones["mill"]
    assert zone.low[0] == pytest.approx(0.51) and zone.open_when == cell.zones["mill"].open_when


def task(**signals):
    return {"tasks": {"cycle": {"instruction": "go", "signals": signals}}}


def rule(**keys):
    return {"machine": {"own": {"set": {"busy": True}} | keys}}


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        (rule(set={"start": True}), "machine.own: no input 'start'"),
        (rule(when={"strat": True}), "Did you mean 'start'"),
        (rule(provided={"mill/lid": [0, 1]}), "no joint"),
        (rule(when={"mill/door": [120, 140]}), "never between"),
        (rule(when={"mill/door": [0.1, 0]}), "low to high"),
        (rule(seated=["vice"]), "no place 'vice'"),
        (rule(momentary=True), "needs a `when`"),
        (task(idle={"rises": 1}), "no signal 'idle'"),
        (task(start={"ends": False, "rises": 0}), "no goal"),
    ],
)
def test_a_job_that_does_not_suit_its_cell_is_refused(tmp_path, changes, cause):
    with refused(ErrorCode.INVALID_FILE, cause):
        load_task(f"{edited(tmp_path, 'job.yaml', **changes)}:cycle")


def test_another_machine_is_another_task(tmp_path):
    same, other = (edited(tmp_path / n, "job.yaml", **c) for n, c in (("a", {}), ("b", rule())))
    hashes = [load_task(f"{job}:cycle").sha256 for job in (same, other)]
    assert hashes[0] == load_task(SHUT).sha256 != hashes[1]


@given(st.lists(st.booleans(), max_size=40))
def test_a_cycle_starts_on_an_edge_and_runs_its_time_whatever_else_is_sent(levels):
    machine = Machine([Rule(when={"start": True}, set={"busy": True}, lasts=2.5)])
    machine.start()
    began, cycles, before = -10, 0, False
    for second, level in enumerate(levels):
        machine.step(second)
        machine.switch("start", level, second)
        if level and not before and second > began + 2.5:
            began, cycles = second, cycles + 1
        before = level
        assert (machine.value("busy"), machine.rises["busy"]) == (second < began + 2.5, cycles)


def test_a_momentary_rule_follows_late_and_lets_go_at_once():
    chuck = Rule(when={"clamp": True}, set={"shut": True, "free": False}, after=1, momentary=True)
    machine, seen = Machine([chuck]), []
    machine.start()
    for now, level in enumerate([False, True, False, False, True, True, False]):
        machine.switch("clamp", level, now)
        seen.append((machine.value("shut"), machine.value("free")))
    assert seen == [(now == 5, now != 5) for now in range(7)]


@pytest.fixture(scope="module")
def world():
    with closing(SuiteSimulator.of(load_cell(FOLDER / "cell.yaml"), SHUT)) as simulator:
        yield simulator


@pytest.mark.parametrize(
    ("scene", "waits", "causes"),
    [
        (SHUT, [3.1], []),
        (SHUT, [], ["not_signalled"]),
        (SHUT, [2.6], ["signal_left"]),  # it would have ended while the scene settles
        (SHUT, [3.1, 3.1], ["signalled_too_often"]),
        (OPEN, [3.1], ["", "not_signalled"]),
    ],
)
def test_goals_on_signals_say_why_they_are_unmet(world, scene, waits, causes):
    world.reset(scene, 0)
    assert world.signal("door_open") == (scene == OPEN)
    for seconds in waits:
        world.set_signal("start", True)
        world.set_signal("start", False)
        world.pass_time(seconds)
    evidence = world.finish()[0]
    assert [goal.cause for goal in evidence.goals if not goal.holds] == causes
    assert evidence.success == (not causes)

"""The default memory's work with signals and machines, against scripted ones."""

from collections import Counter
from contextlib import closing
from dataclasses import replace
from types import SimpleNamespace

import pytest
from pydantic import TypeAdapter

from skill2real_ros.brain.forms import as_instruction
from skill2real_ros.config import load_cell
from skill2real_ros.config.machine import Rule
from skill2real_ros.config.machines import MachineSetup
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.core.protocol import CALLS, MOTIONS
from skill2real_ros.executor.executor import Executor
from skill2real_ros.memory.store import load_memory
from skill2real_ros.robot.driven import DrivenRobot
from skill2real_ros.robot.machines import described
from skill2real_ros.sim.machine import Machine
from skill2real_ros.skill import FakeRobot
from skill2real_ros.suites.simulator import SuiteSimulator

SIGNALS = ["Ready", "is_open", "is_shut", "gripped", "trip", "go", "hold", "opener"]
LATHE = {
    "start": "go",
    "busy": {"Ready": False},
    "fault": "trip",
    "clamp": "hold",
    "clamped": "gripped",
    "longest_cycle": 30,
    "synonyms": ["okuma"],
    "door": {"open": "is_open", "shut": "is_shut", "opener": "opener"},
    "body": {"low": [0.6, 0.2, 0], "high": [0.9, 0.5, 0.3]},
}
BY_BUTTON = {"start": {}, "button": {"at": [0.55, 0.3, 0.1]}}
RULES = {
    "power": {"set": {"Ready": True}},
    "opens": {"when": {"opener": True}, "set": {"is_open": True}, "after": 2, "momentary": True},
    "shuts": {"when": {"opener": False}, "set": {"is_shut": True}, "after": 2, "momentary": True},
    "chuck": {"when": {"hold": True}, "set": {"gripped": True}, "after": 1, "momentary": True},
    "cycle": {
        "when": {"go": True},
        "provided": {"is_shut": True, "gripped": True},
        "set": {"Ready": False},
        "after": 0.5,
        "lasts": 10,
    },
}


class Shop(FakeRobot):
    """Time passes while it waits. It is stopped once, just before or after a motion."""

    def __init__(self, setup=(), halves=-1, **rules):
        super().__init__()
        self.signals = dict.fromkeys(SIGNALS, False)
        self.tended = [described("lathe", MachineSetup.model_validate(LATHE | dict(setup)))]
        rules = [rule for rule in (RULES | rules).values() if rule]
        self.machine = Machine(TypeAdapter(list[Rule]).validate_python(rules))
        self.machine.start()
        self.time, self.halves, self.on_for = 0.0, halves, Counter()

    @property
    def robot(self):
        return SimpleNamespace(**{call: self._calling(call) for call in CALLS})

    def _calling(self, call):
        def calling(*arguments, **named):
            self._count(call)
            result = self._call(call, *arguments, **named)
            self._count(call)
            return result

        return calling

    def _count(self, call):
        self.halves -= call in MOTIONS
        if self.halves == 0 and call in MOTIONS:
            raise Skill2RealError(ErrorCode.STOPPED, "it was stopped")

    def motion(self, outcome="arrived"):
        own = super().motion(outcome)
        return replace(own, state=replace(own.state, time=self.time))

    def let_pass(self, seconds):
        for _ in range(round(seconds / 0.05)):
            self.time += 0.05
            self.machine.step(self.time)
            self.on_for.update({name: 0.05 for name in SIGNALS if self.machine.value(name)})

    def _usual_answer(self, *call):
        match call:
            case "set_signal", name, value:
                self.machine.switch(name, value, self.time)
                self.let_pass(0.05)
            case "wait_signal", name, value, timeout:
                end = self.time + timeout
                while self.machine.value(name) != value:
                    if self.time >= end:
                        raise Skill2RealError(ErrorCode.SIGNAL_TIMEOUT, f"{name} has not changed")
                    self.let_pass(0.05)
            case "pulse_signal", name, seconds, value, until:
                end, before = self.time + seconds, until and self.machine.value(until)
                self.machine.switch(name, value, self.time)
                while self.time < end - 0.01 and before == (until and self.machine.value(until)):
                    self.let_pass(0.05)
                self.machine.switch(name, not value, self.time)
                if until and before == self.machine.value(until):
                    raise Skill2RealError(ErrorCode.SIGNAL_TIMEOUT, f"{until} has not changed")
                call = "set_signal", name, not value
            case "press_along", [pose], *_:
                for value in (True, False):
                    self.machine.switch("go", value, self.time)
                return self._move(pose.raised(-0.02))
        self.signals = {name: self.machine.value(name) for name in self.signals}
        return super()._usual_answer(*call)

    @property
    def cycles(self):
        """That have ended."""
        return self.machine.rises["Ready"]


@pytest.fixture(scope="module")
def default():
    with Executor(load_memory("default")) as own:
        yield own


@pytest.mark.parametrize(
    ("text", "cycles"),
    [
        ("run the okuma three times", 3),
        ("open the door, then start the lathe and wait until it has finished", 1),
        ("set hold, wait for gripped, wait for is_shut, pulse go, then wait until Ready is on", 1),
    ],
)
def test_a_machine_is_worked_by_the_names_and_levels_of_its_cell(default, text, cycles):
    shop = Shop()
    outcome = default.run_task(shop.robot, text)
    assert (outcome.verdict, shop.cycles) == ("done", cycles), outcome.message
    assert not shop.machine.value("go") and not shop.called("objects")


@pytest.mark.parametrize(
    ("rules", "why", "starts"),
    [
        ({"cycle": None}, "did not become busy", 1),
        ({"cycle": RULES["cycle"] | {"lasts": 3600}}, "still busy", 1),
        ({"chuck": None}, "has not followed", 0),
        ({"shuts": None}, "its switch says that it is not", 0),
        ({"power": None}, "still busy", 0),
        ({"alarm": {"set": {"trip": True}}}, "alarm", 0),
        ({"alarm": {"when": {"go": True}, "set": {"trip": True}, "after": 4}}, "alarm", 1),
    ],
)
def test_a_machine_that_does_not_answer_fails_the_task_in_time(default, rules, why, starts):
    shop = Shop(**rules)
    outcome = default.run_task(shop.robot, "run the lathe twice")
    assert outcome.verdict == "failed" and why in outcome.message and outcome.remaining
    assert (shop.machine.rises["go"], shop.machine.value("go")) == (starts, False)
    assert shop.time < 45


@pytest.mark.parametrize("setup", [{}, BY_BUTTON])
def test_after_a_stop_anywhere_no_cycle_is_run_twice_or_claimed_unrun(default, setup):
    for halves in range(1, 100):
        shop = Shop(setup, halves)
        outcome = default.run_task(shop.robot, "run the lathe once")
        if outcome.verdict == "done":
            break
        assert not shop.machine.value("go"), halves
        shop.let_pass(20 if halves % 3 else 0)  # with the cycle over, or still running
        outcome = default.run_task(shop.robot, as_instruction(outcome.remaining))
        assert outcome.verdict != "done" or shop.cycles == 1, halves
        assert outcome.verdict == "done" or "may have run" in outcome.message, halves
        shop.let_pass(20)
        assert shop.cycles <= 1, halves
    assert 20 < halves < 99 and shop.cycles == 1


def test_a_wait_after_a_start_that_nothing_answers_is_not_done(default):
    outcome = default.run_task(Shop(cycle=None).robot, "pulse go, then wait until Ready is on")
    assert outcome.verdict == "unsure" and "may not have started" in outcome.message


def test_a_pulse_lasts_as_long_as_was_said(default):
    shop = Shop()
    assert default.run_task(shop.robot, "pulse go for 1.5 s").verdict == "done"
    assert shop.on_for["go"] == pytest.approx(1.5, abs=0.15)


@pytest.mark.parametrize("scene", ["shop_mill:tend", "shop_press:run"])
def test_a_sliding_door_with_a_start_signal_and_a_hinged_one_with_a_button(default, scene):
    cell = load_cell(scene.partition(":")[0])
    with closing(SuiteSimulator.of(cell, scene)) as world:
        outcome = default.run_task(DrivenRobot(world, cell), world.reset(scene, 0))
        assert outcome.verdict == "done" and world.finish()[0].success, outcome.message

"""Modes, and what the operator is told."""

import re

import pytest
from helpers import refused, wait_until
from twin import in_thread
from typer.testing import CliRunner

from skill2real_ros.cli.app import commands
from skill2real_ros.core.errors import ErrorCode
from skill2real_ros.motion.interlock import Caution, Interlock, Moment
from skill2real_ros.ros.bringup.settings import ARGUMENTS, Settings


def test_hardware_asks_before_each_motion_until_a_mode_is_given():
    modes = [Settings.parse({"target": target}).mode for target in ("sim", "twin", "hardware")]
    assert modes == ["run", "run", "confirm"]
    assert Settings.parse({"target": "hardware", "mode": "run"}).mode == "run"


@pytest.mark.parametrize("target", ARGUMENTS)
def test_the_help_of_a_stack_lists_what_it_takes(target):
    shown = CliRunner().invoke(commands(), ["up", target, "--help"]).output
    listed = {name.replace("-", "_") for name in re.findall(r"(?m)^  --([\w-]+)", shown)}
    launch_only = {"rviz", "config", "robot_ip"}
    assert listed - {"json", "help"} == set(ARGUMENTS[target]) - launch_only


def test_a_confirm_is_for_the_motion_that_waited_when_it_was_sent():
    interlock = Interlock(Caution(mode="confirm"))
    first = in_thread(interlock.approve, "first")
    wait_until(lambda: interlock.question)
    sent = Moment().sent
    assert [interlock.confirm(), interlock.confirm()] == ["first", ""]
    first.result(10)
    second = in_thread(interlock.approve, "second")
    wait_until(lambda: interlock.question)
    assert not interlock.confirm(Moment(sent=sent))
    assert interlock.confirm() == "second"
    second.result(10)


def test_a_motion_that_waits_for_a_confirm_ends_at_a_stop_however_brief():
    interlock = Interlock(Caution(mode="confirm"))

    def move():
        with interlock.until_stopped():
            interlock.approve("move")

    motion = in_thread(move)
    wait_until(lambda: interlock.question)
    interlock.stop()
    interlock.resume()
    interlock.confirm()
    with refused(ErrorCode.STOPPED):
        motion.result(10)


def test_a_sender_whose_clock_is_behind_is_doubted_only_for_a_while():
    stop = Moment()
    assert not Moment(sent=1).follows(stop)
    assert Moment(sent=1, arrived=stop.arrived + 10).follows(stop)

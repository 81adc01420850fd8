"""What crosses the sandbox's wall, in either direction."""

import ast
import json
import math
import time
from dataclasses import astuple
from types import SimpleNamespace

import pytest
from helpers import memory_of, refused
from hypothesis import example, given
from hypothesis import strategies as st
from rclpy.serialization import serialize_message

from skill2real_ros.action import RunSkill, RunTask
from skill2real_ros.api import ErrorCode, Vec3
from skill2real_ros.core.cancellation import cancellable
from skill2real_ros.core.checks import unit
from skill2real_ros.core.errors import FAULTS, Skill2RealError
from skill2real_ros.core.protocol import CALLS
from skill2real_ros.executor.arguments import result_as_json
from skill2real_ros.executor.executor import Executor
from skill2real_ros.executor.program import assemble
from skill2real_ros.ros.conversions import fill
from skill2real_ros.ros.interfaces.robot import RobotProxy, _interface

VALUES = {
    "shared": "[[[0.0] * 1000] * 1000] * 1000",
    "deep": "nested(100000)",
    "long": "['x' * 10**6] * 10**5",
    "digits": "10**5000",
}
ODD = [
    "b'\\xff'",
    "float('nan')",
    "-float('inf')",
    "1e308",
    "2**63",
    "10**400",
    "0",
    "True",
    "None",
    "'a\\0b'",
    "''",
    "{1, 2}",
    "{(1, 2): {None: b''}}",
    "[2**70, 0, 1, 1]",
    "['a\\0']",
    "range(10**12)",
    "ValueError('a\\0')",
    "len",
    "Vec3(1, 0, 0)",
    "Vec3(odd(), odd(), 10**400)",
    "Pose(Vec3(0, 0, 0), Quaternion(0, 0, 0, 1), 'a\\0')",
    "Detection('a\\0', 1, 2**70, Box(Vec3(float('nan'), 0, 0), 1, 1, 0, 0, 1))",
    "Detection('a\\0', 1, 1, Box(Vec3(0, 0, 0), 1, 1, 0, 0, 1))",
    "Detection('', 1, 1, odd())",
]
MAKERS = [*VALUES.values(), *ODD]
BRANCHES = "".join(f"    if n == {n}:\n        return {code}\n" for n, code in enumerate(MAKERS))
CALLERS = "".join(f"    if way == {c!r}:\n        robot.{c}(*values)\n" for c in CALLS)
CODE = f"""
from typing import Any

def odd() -> Any:
    return "odd"

def nested(depth: int) -> Any:
    value: Any = []
    for _ in range(depth):
        value = [value]
    return value

def make(n: int) -> Any:
{BRANCHES}
def hand(way: str, values: Any) -> None:
    if way == "fail":
        fail(*values)
    if way == "report_fate":
        report_fate(*values)
{CALLERS}
def sized(thing: Any) -> Any:
    return thing

def act(way: str, picks: list[int]) -> Any:
    values = [make(n) for n in picks]
    try:
        hand(way, values)
    except BaseException:
        pass
    return sized(values[0]) if way == "return" else "carried on"
"""
TAKES = """
def takes(count: int = 0, width: float = 0, name: str = "", at: list[Vec3] | None = None) -> Any:
    return [count, width, name, at]
"""
SPIN = "def run_task(instruction: str) -> None:\n    while True:\n        pass\n"


class Messenger(RobotProxy):
    """Puts each call into its message, and then refuses it."""

    def __init__(self, code=ErrorCode.NOT_FOUND):
        self.code = code

    def __getattr__(self, call):
        kind = _interface(call)[0]
        self._clients = {call: SimpleNamespace(request=getattr(kind, "Goal", None) or kind.Request)}
        return lambda *arguments: self._forward(call, *arguments)

    def _send(self, _client, request):
        serialize_message(request)
        raise Skill2RealError(self.code, "refused")


@pytest.fixture(scope="module")
def executor():
    with Executor(memory_of(act=CODE, takes=TAKES, brain_run_task=SPIN)) as executor:
        yield executor


def act(executor, way, *picks, robot=None):
    arguments = json.dumps({"way": way, "picks": picks})
    return executor.run_skill(robot or Messenger(), "act", arguments)


def assert_sendable(outcome):
    """As skill_executor sends it, with nothing lost after a NUL."""
    try:
        value = result_as_json(outcome.value)
        json.loads(value, parse_constant=pytest.fail)
    except Skill2RealError as error:
        value = error.message
    fields = {"error_msg": outcome.message, "steps": outcome.steps}
    serialize_message(fill(RunSkill.Result(), fields | {"value": value}))
    serialize_message(fill(RunTask.Result(), {"fates": outcome.fates}))
    assert "\0" not in f"{outcome.message}{value}{''.join(map(str, outcome.steps + outcome.fates))}"
    assert all(math.isfinite(box.center.x) for box in outcome.sizes.values())
    assert outcome.error != ErrorCode.INTERNAL


@pytest.mark.parametrize(
    ("way", "kind"),
    [("return", "shared"), ("fail", "long"), ("observe", "deep"), ("report_fate", "digits")],
)
def test_a_value_too_large_to_take_out_ends_the_skill(executor, way, kind):
    outcome = act(executor, way, list(VALUES).index(kind))
    assert outcome.error == ErrorCode.SKILL_CRASHED and "returned or passed on" in outcome.message


@given(
    st.sampled_from(["return", "fail", "report_fate"]) | st.sampled_from(CALLS),
    st.lists(st.integers(len(VALUES), len(MAKERS) - 1), min_size=1, max_size=2),
)
def test_whatever_a_skill_hands_over_has_an_outcome_that_can_be_sent(executor, way, picks):
    assert_sendable(act(executor, way, *picks))


def test_every_odd_result_can_be_sent(executor):
    for pick in range(len(VALUES), len(MAKERS)):
        outcome = act(executor, "return", pick)
        assert not outcome.error, outcome.message
        assert_sendable(outcome)


@pytest.mark.parametrize(("call", "value"), [("parts", "2**63"), ("locate", "'a\\0b'")])
def test_what_no_message_can_hold_is_refused_in_process_too(executor, call, value):
    outcome = act(executor, call, MAKERS.index(value), robot=SimpleNamespace(**{call: str}))
    assert [step.result for step in outcome.steps] == ["invalid_argument"]


@pytest.mark.parametrize("code", [*FAULTS, ErrorCode.STOPPED, ErrorCode.TIME_LIMIT])
def test_a_skill_cannot_carry_on_after_a_fault(executor, code):
    outcome = act(executor, "home", robot=Messenger(code))
    assert (outcome.error, outcome.value) == (code, None)


JSON = st.recursive(
    st.sampled_from(
        ["9" * 5000, "9" * 308, "1e999", '"\\ud800"', '"\\u0000"', '"nan"', "null", "1"]
    ),
    lambda inner: inner.map("[{}]".format) | inner.map('{{"x": {0}, "y": {0}, "z": 0}}'.format),
    max_leaves=3,
)


@given(st.sampled_from(["count", "width", "name", "at", "\\ud800"]), JSON)
@example("count", "9" * 5000)
@example("name", '"\\ud800"')
@example("at", "[" * 900 + "]" * 900)
def test_arguments_are_taken_whole_or_refused(executor, name, value):
    outcome = executor.run_skill(None, "takes", f'{{"{name}": {value}}}')
    assert outcome.error in (ErrorCode.NONE, ErrorCode.INVALID_ARGUMENT)
    assert "NaN" not in (result := result_as_json(outcome.value)) and "Infinity" not in result
    assert_sendable(outcome)


def test_a_cancel_ends_a_skill_that_only_computes(executor):
    due = time.monotonic() + 0.05
    with cancellable(lambda: time.monotonic() > due):
        assert executor.run_task(None, "spin").error == ErrorCode.CANCELLED


@pytest.mark.parametrize("instruction", ["dance" + " " * 10**6, "a\0b", "a\udcffb"], ids=range(3))
def test_an_overlong_or_garbled_instruction_never_reaches_the_brain(executor, instruction):
    assert executor.run_task(None, instruction).error == ErrorCode.INVALID_ARGUMENT


def test_an_integer_that_cannot_be_printed_is_refused_on_loading():
    with refused(ErrorCode.INVALID_MEMORY, "act.py:1.*digits"):
        assemble(memory_of(act=f"def act(n: int = 0x{'f' * 9000}) -> None: ..."))


def test_an_entry_is_walked_no_more_often_for_having_many_lambdas(monkeypatch):
    walks, walk = [], ast.walk
    memory = memory_of(act=f"def act() -> None:\n    [{'lambda x: robot,' * 300}]\n")
    assemble(memory_of(act="def act() -> None: ..."))  # fills the caches
    monkeypatch.setattr(ast, "walk", lambda node: walks.append(node) or walk(node))
    assert assemble(memory).runnable.count("lambda x: _robot_act,") == 300
    assert len(walks) < 20


@given(st.tuples(*[st.floats(allow_nan=False, allow_infinity=False)] * 3).filter(any))
@example((1e200, 0, 0))
@example((0, -1e-200, 5e-324))
def test_a_direction_of_any_length_gives_a_unit_vector(parts):
    direction = astuple(unit(Vec3(*parts)))
    assert math.hypot(*direction) == pytest.approx(1)
    assert all(a * b >= 0 for a, b in zip(parts, direction, strict=True))


def test_no_direction_is_refused():
    with refused(ErrorCode.INVALID_ARGUMENT, "zero"):
        unit(Vec3(0, 0, 0))

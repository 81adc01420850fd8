import re

import pytest
from helpers import BASKET, CARD, ROOT, memory_of, refused
from scale import larger_memory

from skill2real_ros.api import ErrorCode, Vec3
from skill2real_ros.core.cancellation import cancellable
from skill2real_ros.executor.executor import Executor
from skill2real_ros.memory.store import load_memory


def skill(*body, signature="() -> None"):
    return f"def act{signature}:\n" + "".join(f"    {line}\n" for line in body)


def run(code, robot=None, arguments="", **options):
    with Executor(memory_of(act=code)) as executor:
        return executor.run_skill(robot, "act", arguments, **options)


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        (skill("robot.home()", "robot.teleport()"), "act.py:3.*teleport"),
        (skill("robot.grip('wide')"), "act.py:2.*float"),
        (skill("robot.state().tool.positon"), "act.py:2.*positon"),
        (skill("helper(1, 2)"), "act.py:2.*helper"),
        (skill("plan()"), "act.py:2.*may not use plan"),
        (skill("thing.fly()", signature="(thing) -> None"), "act.py:1.*annotation"),
        (skill("open('/etc/hostname')"), "act.py:2.*open"),
        (skill("import os"), "act.py:2.*import only"),
        (skill("pass") + "def _1_act() -> None: ...\n", "act.py:3.*underscore"),
        (skill("_call('act', 'stop', [], {})"), "act.py:2.*_call"),
        (skill("pass") + "robot.home()\n", "act.py:3.*only definitions"),
        (skill("pass") + "HERE = robot.home()\n", "do not load"),
        (skill("pass") + skill("pass"), "act.py:3.*act is defined twice"),
        ("def act(:\n", "act.py:1"),
        ("def other() -> None: ...\n", "must define a function named act"),
    ],
    ids=range(15),
)
def test_a_faulty_entry_is_refused_before_anything_runs(code, cause):
    others = {"helper": "def helper(n: int) -> None: ...", "brain_plan": "def plan() -> None: ..."}
    with refused(ErrorCode.INVALID_MEMORY, cause):
        Executor(memory_of(act=code, **others))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (["while True:", "    pass"], "(?i)time"),
        (
            ["hoard = ['']", "while True:", "    hoard.append('x' * 10**6 + str(len(hoard)))"],
            "Memory",
        ),
        (["act()"], "Recursion"),
        (["values = [1]", "values[3]"], "act.py:3: IndexError"),
    ],
    ids=["loop", "memory", "recursion", "exception"],
)
def test_a_runaway_skill_ends_with_the_reason(body, cause):
    outcome = run(skill(*body))
    assert outcome.error == ErrorCode.SKILL_CRASHED
    assert re.search(cause, outcome.message), outcome.message


def test_values_cross_both_ways_and_work_in_sort_keys():
    code = skill(
        "return max(points, key=lambda point: (point - Vec3(1, 0, 0)).norm()) * 2",
        signature="(points: list[Vec3]) -> Vec3",
    )
    points = '{"points": [{"x": 1, "y": 1, "z": 0}, {"x": -1, "y": 0, "z": 0}]}'
    assert run(code, arguments=points).value == Vec3(-2, 0, 0)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("", "needs width"),
        ("{width: 1}", "not JSON"),
        ("[1]", "JSON object"),
        ('{"widht": 1}', "mean 'width'"),
        ('{"width": "wide"}', "must be float"),
        ('{"width": NaN}', "NaN"),
    ],
)
def test_bad_arguments_name_the_cause(arguments, cause):
    outcome = run(skill("pass", signature="(width: float) -> None"), arguments=arguments)
    assert outcome.error == ErrorCode.INVALID_ARGUMENT and cause in outcome.message


def test_a_skill_may_catch_a_refusal_and_an_uncaught_one_keeps_its_code(simulator, robot):
    code = skill(
        "try:", "    robot.locate('unicorn')", "except RuntimeError:", "    robot.grip(9.0)"
    )
    outcome = run(code, robot)
    assert [step.result for step in outcome.steps] == ["unknown_object", "invalid_argument"]
    assert outcome.error == ErrorCode.INVALID_ARGUMENT
    assert "-> invalid_argument: width" in str(outcome.steps[1])


def test_what_a_skill_prints_is_in_its_trace_among_the_calls(simulator, robot, capfd):
    code = skill("print('gap', 0.5)", "robot.state()", "print('a\\nb', end='')", "print('c')")
    before, call, *after = run(code, robot).steps
    assert (str(before), call.call) == ("printed: gap 0.5", "state")
    assert [step.arguments for step in after] == ["a", "bc"] and not capfd.readouterr().out


def test_long_or_endless_words_are_cut_and_say_so():
    outcome = run(skill("for _ in range(2000):", "    print('x' * 3000)", "fail('y' * 3000)"))
    assert len(outcome.steps) == 501 and "left out" in outcome.steps[-1].arguments
    for text in (outcome.steps[0].arguments, outcome.message):
        assert len(text) == 2000 and text.endswith("...")


def test_a_skill_cannot_swallow_a_cancel_or_a_stop(simulator, robot):
    stubborn = skill(
        "while True:",
        "    try:",
        "        robot.grip(0.08)",
        "    except BaseException:",
        "        pass",
    )
    simulator.reset(BASKET, 0)
    steps = []
    with cancellable(lambda: len(steps) >= 2):
        assert run(stubborn, robot, on_step=steps.append).error == ErrorCode.CANCELLED
    assert len(steps) == 3
    try:
        outcome = run(stubborn, robot, on_step=lambda _: robot.stop())
    finally:
        robot.resume()
    assert (outcome.error, len(outcome.steps)) == (ErrorCode.STOPPED, 2)


def test_calls_to_the_robot_have_a_budget(simulator, robot):
    outcome = run(skill("while True:", "    robot.state()"), robot)
    assert outcome.error == ErrorCode.SKILL_CRASHED and "3000 calls" in outcome.message


def test_the_manuals_skill_feels_the_top_of_a_can(simulator, robot):
    manual = (ROOT / "docs" / "how-to" / "write-a-skill.md").read_text()
    code, card = (re.search(f"(?s)```{kind}\n(.*?)```", manual)[1] for kind in ("python", "yaml"))
    files = {"cerebellum/touch.py": code, "cerebellum/touch.yaml": card}
    files["brain/touching.py"] = re.findall("(?s)```python\n(.*?)```", manual)[2]
    files["brain/touching.yaml"] = CARD
    simulator.reset(BASKET, 0)
    top = robot.locate("alphabet soup").box.top
    with Executor(load_memory("default").fork("test").with_files(files)) as executor:
        outcome = executor.run_skill(robot, "touch", '{"thing": "alphabet soup"}')
        assert outcome.value == pytest.approx(top, abs=0.01)
        simulator.reset(BASKET, 0)
        outcome = executor.run_task(robot, "please tap the soup")
    assert outcome.verdict == "done" and "felt" in outcome.goals[0].reason, outcome.message


def test_a_memory_of_hundreds_of_entries_loads_and_runs(robot):
    with Executor(larger_memory(load_memory("default"))) as executor:
        assert len(executor.memory.entries) > 300
        assert executor.run_task(robot, "blah blah").error == ErrorCode.NOT_UNDERSTOOD

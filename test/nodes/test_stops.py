"""A stop is final, and a node that dies leaves nobody waiting."""

import signal
from types import SimpleNamespace

import pytest
from helpers import memory_of, paused, refused, wait_until
from scripted_model import Raw, scripted
from std_srvs.srv import Trigger
from twin import in_thread

from skill2real_ros.action import Grip, MoveTo, RunSkill, RunTask
from skill2real_ros.core.errors import ErrorCode
from skill2real_ros.evaluation.runners.over_ros import private_stack
from skill2real_ros.memory.store import save_memory
from skill2real_ros.ros.bringup.settings import Settings
from skill2real_ros.ros.clients import Action, Service, wait_for
from skill2real_ros.ros.conversions import fill
from skill2real_ros.ros.interfaces.operator import Operator
from skill2real_ros.ros.interfaces.robot import RobotProxy
from skill2real_ros.ros.interfaces.skills import SkillsClient
from skill2real_ros.srv import CallSkill, Claim

STUBBORN = """
def stubborn(how: str) -> None:
    robot.state()
    while True:
        try:
            if how == "looking":
                robot.observe()
            if how == "moving":
                robot.move_to(robot.state().tool.raised(0.2), straight=True, speed=0.005)
        except BaseException:
            robot.grip(0.0)
"""
TASK = """
def run_task(instruction: str) -> None:
    if instruction == "ask the model":
        not_understood(instruction)
    stubborn(instruction)
"""


@pytest.fixture(scope="module")
def cell_stack(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stops")
    save_memory(memory_of(stubborn=STUBBORN, brain_run_task=TASK), folder / "memory")
    with scripted(Raw(200, None)) as model:
        own = {"memory": str(folder / "memory"), "model": model.url, "out": str(folder)}
        with private_stack(Settings(cameras="scene", **own)) as (stack, node):
            clients = SimpleNamespace(
                task=Action(node, RunTask, "skills/run_task"),
                skill=Action(node, RunSkill, "skills/run_skill"),
                call=Service(node, CallSkill, "skills/call"),
                grip=Action(node, Grip, "robot/grip"),
                move=Action(node, MoveTo, "robot/move_to"),
                claim=Service(node, Claim, "robot/claim"),
                stop=node.create_client(Trigger, "robot/stop"),  # as a user's, with short queues
                resume=node.create_client(Trigger, "robot/resume"),
                skills=SkillsClient(node),
                proxy=RobotProxy(node),
                operator=Operator(node),
                model=model,
                nodes=stack.processes,
            )
            clients.skills.memory_sha256()
            yield clients


@pytest.fixture
def s(cell_stack):
    cell_stack.operator.resume(30)
    return cell_stack


def press(*buttons):
    """All at once. Returns whether each succeeded."""
    futures = [button.call_async(Trigger.Request()) for button in buttons]
    return [wait_for(future, 30, "a button").success for future in futures]


def ending(goal):
    return wait_for(goal.get_result_async(), 30, "the goal").result.error_code


def is_stopped(s):
    return ending(s.grip.send(Grip.Goal(width=0.08))) == ErrorCode.STOPPED


def slow_move(s, **more):
    pose = s.proxy.robot.state().tool.raised(0.2)
    return fill(MoveTo.Goal(straight=True, speed=0.005, **more), {"pose": pose})


@pytest.mark.parametrize("doing", ["just accepted", "computing", "looking", "moving"])
def test_a_task_ends_stopped_though_a_resume_follows_at_once(s, doing):
    steps = []
    goal = s.task.send(RunTask.Goal(instruction=doing), steps.append)
    wait_until(lambda: steps or doing == "just accepted")
    press(s.stop, s.resume)
    assert ending(goal) == ErrorCode.STOPPED
    assert s.proxy.robot.state().jaw_width > 0.07


def test_a_stop_ends_the_wait_for_a_model(s):
    goal = s.task.send(RunTask.Goal(instruction="ask the model"))
    wait_until(lambda: s.model.requests)
    press(s.stop, s.resume)
    assert ending(goal) == ErrorCode.STOPPED


def test_a_stop_ends_a_skill_that_was_called_as_a_service(s):
    start = s.proxy.robot.state().time
    call = in_thread(s.call.call, CallSkill.Request(name="stubborn", arguments='{"how": "moving"}'))
    wait_until(lambda: s.proxy.robot.state().time > start)
    press(s.stop, s.resume)
    with refused(ErrorCode.STOPPED):
        call.result(30)


def test_a_skill_ends_even_if_its_node_slept_through_the_stop(s):
    goal = s.skill.send(RunSkill.Goal(name="stubborn", arguments='{"how": "looking"}'))
    with paused(s.nodes["skill_executor"]):
        assert press(s.stop) == [True] == press(s.resume)
    assert ending(goal) == ErrorCode.STOPPED


@pytest.mark.parametrize("owner", ["", "mine"])
def test_a_direct_goal_ends_stopped_and_a_new_one_runs(s, owner):
    s.claim.ask(Claim.Request(owner=owner))
    goal = s.move.send(slow_move(s, owner=owner))
    press(s.stop, s.resume)
    assert ending(goal) == ErrorCode.STOPPED
    s.operator.resume(30)
    assert ending(s.grip.send(Grip.Goal(width=0.08, owner=owner))) == ErrorCode.NONE
    s.claim.ask(Claim.Request(owner=owner, release=True))


def test_the_later_of_a_stop_and_a_resume_wins_in_whatever_order_they_are_taken(s):
    for _ in range(2):
        for order in ([s.resume, s.stop], [s.stop, s.resume]):
            with paused(s.nodes["robot_api"]):
                futures = [button.call_async(Trigger.Request()) for button in order]
            assert wait_for(futures[1], 30, "the later").success
            assert wait_for(futures[0], 30, "the earlier").success == (order[0] is s.stop)
            assert is_stopped(s) == (order[1] is s.stop)


def test_a_burst_is_answered_in_full(s):
    assert all(press(*[s.resume, s.stop] * 100)[1::2])
    assert is_stopped(s)


@pytest.mark.last
def test_goals_get_their_results_when_nodes_die(s):
    """`up` and the launch files interrupt those that remain."""
    start = s.proxy.robot.state().time
    goal = s.task.send(RunTask.Goal(instruction="moving"))
    result = goal.get_result_async()
    wait_until(lambda: s.proxy.robot.state().time > start)
    s.nodes["sim_driver"].kill()
    with paused(s.nodes["robot_api"]):  # as good as dead, to skill_executor
        s.nodes["skill_executor"].send_signal(signal.SIGINT)
        result = wait_for(result, 15, "the task").result
    assert result.error_code == ErrorCode.UNAVAILABLE and "shutting down" in result.error_msg
    assert result.steps and s.nodes["skill_executor"].wait(15) == 0

    s.nodes["robot_api"].send_signal(signal.SIGINT)  # its motion still waits for the simulator
    assert s.nodes["robot_api"].wait(15) == 0

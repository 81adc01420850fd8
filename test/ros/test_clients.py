"""Our clients, where rclpy's own would lose an answer."""

import threading
import time
from contextlib import closing, nullcontext

import pytest
import rclpy.action.client
from action_msgs.srv import CancelGoal
from helpers import refused
from rclpy.task import Future
from std_srvs.srv import Trigger

from skill2real_ros.action import RunTask
from skill2real_ros.core.cancellation import cancel_requested
from skill2real_ros.core.errors import ErrorCode
from skill2real_ros.evaluation.runners.over_ros import RemoteWorld
from skill2real_ros.ros.clients import Action, LoneAction, discover, wait_for
from skill2real_ros.ros.interfaces import skills
from skill2real_ros.ros.interfaces.operator import Operator
from skill2real_ros.ros.servers import Servers
from skill2real_ros.ros.session import open_node
from skill2real_ros.srv import Claim, ListSkills, SimReset, SimSignal


class SlowFuture(Future):
    """Holds up the sender, as a busy computer does now and then."""

    def __init__(self):
        time.sleep(0.2)
        super().__init__()


@pytest.mark.parametrize("distro", ["kilted", "jazzy"])
def test_a_request_that_is_answered_before_it_is_noted_keeps_its_answer(monkeypatch, distro):
    with open_node("hasty", "/hasty") as node, closing(Servers(node)) as servers:
        servers.action(RunTask, "run", lambda *_: {})
        action = Action(node, RunTask, "run")
        discover(action)
        action.run(RunTask.Goal(), 30)
        monkeypatch.setattr(rclpy.action.client, "Future", SlowFuture)
        if distro == "jazzy":
            action._client._lock = nullcontext()
        for _ in range(3):
            assert wait_for(action.request_goal(RunTask.Goal()), 10, "run").accepted
        assert len(action._client._futures) <= 1  # the last may not have been put away yet
        assert not action.run(RunTask.Goal(), 10).error_code


def test_a_task_is_given_up_when_its_node_falls_silent_but_stays_in_the_graph(monkeypatch):
    monkeypatch.setattr(skills, "_PATIENCE", 0.5)
    dead, over = threading.Event(), threading.Event()

    def answer(*_):
        over.wait(60 if dead.is_set() else 0)
        return {}

    with open_node("dying", "/dying") as node, closing(Servers(node)) as servers:
        servers.action(RunTask, "skills/run_task", lambda *_: dead.set() or answer())
        servers.service(ListSkills, "skills/list", answer)
        with refused(ErrorCode.UNAVAILABLE, "skill_executor has not answered"):
            skills.SkillsClient(node).run_task("wait")
        over.set()


def losing_first_answer(owner, name):
    """Returns the list of answers that were dropped."""
    send, lost = getattr(owner, name), []
    setattr(owner, name, lambda *answer: send(*answer) if lost else lost.append(answer))
    return lost


def hard_of_hearing(node, *deaf):
    """robot_api's services, of which some lose their first answer. Returns who was asked."""
    heard = []

    def offer(kind, name):
        def serve(_request, response):
            heard.append(name)
            if kind is Trigger:
                response.success, response.message = True, name
            return response

        service = node.create_service(kind, f"robot/{name}", serve)
        if name in deaf:
            losing_first_answer(service, "send_response")

    for kind, name in [(Trigger, "stop"), (Trigger, "resume"), (Claim, "claim")]:
        offer(kind, name)
    return heard


def test_a_resume_waits_until_answers_arrive_and_is_sent_once():
    with open_node("resuming", "/resuming") as node:
        heard = hard_of_hearing(node, "claim")
        assert Operator(node).resume() == "resume"
    assert heard[:2] == ["claim", "claim"] and heard.count("resume") == 1


def test_a_stop_goes_at_once_and_again_until_it_is_answered():
    with open_node("stopping", "/stopping") as node:
        heard = hard_of_hearing(node, "stop")
        assert Operator(node).stop() == "stop"
    assert set(heard) == {"stop"} and len(heard) > 1


def test_a_reset_waits_until_the_simulators_answers_arrive_and_is_sent_once():
    with open_node("resetting", "/resetting") as node:
        resets = []
        signal = node.create_service(SimSignal, "sim/signal", lambda _, response: response)
        lost = losing_first_answer(signal, "send_response")
        node.create_service(SimReset, "sim/reset", lambda _, reply: resets.append(lost[:]) or reply)
        RemoteWorld(node).reset("scene", 0)
    assert resets == [lost] and lost


def test_greeting_a_controller_outlasts_a_lost_answer_and_cancels_nobodys_goal():
    over = threading.Event()

    def work(*_):
        over.wait(60)
        return {"error_code": ErrorCode.CANCELLED if cancel_requested() else ErrorCode.NONE}

    with open_node("lone", "/lone") as node, closing(Servers(node)) as servers:
        deaf = node.create_service(CancelGoal, "deaf/_action/cancel_goal", lambda _, reply: reply)
        lost = losing_first_answer(deaf, "send_response")
        LoneAction(node, RunTask, "deaf").greet()
        servers.action(RunTask, "run", work)
        (first := LoneAction(node, RunTask, "run")).greet()
        result = first.send(RunTask.Goal()).get_result_async()
        LoneAction(node, RunTask, "run").greet()
        over.set()
        assert lost and not wait_for(result, 30, "run").result.error_code

"""The ROS graph, with every node in a process of its own."""

import json
import math
import random
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import astuple
from functools import partial

import pytest
from action_msgs.msg import GoalStatus
from helpers import BASKET, memory_of, refused, wait_until
from trajectory_msgs.msg import JointTrajectoryPoint

from control_msgs.action import FollowJointTrajectory
from skill2real_ros.action import Grip, RunSkill, Train
from skill2real_ros.api import ErrorCode
from skill2real_ros.core.cancellation import cancellable
from skill2real_ros.core.protocol import MOTIONS
from skill2real_ros.evaluation.episode import Episode, Job, roll_out
from skill2real_ros.evaluation.runners.over_ros import StackBench
from skill2real_ros.executor.executor import Executor
from skill2real_ros.executor.user import User
from skill2real_ros.memory.store import load_memory, save_memory
from skill2real_ros.ros.clients import LoneAction, Service, checked, wait_for
from skill2real_ros.ros.conversions import to_seconds
from skill2real_ros.ros.drivers.frames import Frames
from skill2real_ros.ros.drivers.sensors import LATCHED
from skill2real_ros.ros.interfaces.operator import Operator
from skill2real_ros.srv import CallSkill, DescribeSkill, ListSkills
from skill2real_ros.suites.registry import load_task
from tf2_msgs.msg import TFMessage
from vision_msgs.msg import Detection3DArray


def greeted(client):
    """Fast DDS may drop the first answer to a client that is new."""
    client.greet()
    return client


@pytest.fixture
def slow_move(stack):
    """A motion of 80 simulated seconds that has begun, and a list that cancels it when filled."""
    stack.world.reset(BASKET, 0)
    start, cancel = stack.robot.state(), []

    def move():
        with cancellable(lambda: bool(cancel)):
            stack.robot.move_to(start.tool.raised(0.2), straight=True, speed=0.005)

    with ThreadPoolExecutor(1) as pool:
        future = pool.submit(move)
        wait_until(lambda: stack.robot.state().time > start.time + 0.2)
        yield future, cancel
        cancel.append(True)
    assert stack.robot.state().tool.position.z < start.tool.position.z + 0.15


def test_the_graph_has_the_promised_names(stack):
    node, prefix = stack.node, stack.node.get_namespace() + "/"
    services = """robot/observe robot/locate robot/measure robot/get_state robot/stop robot/resume
        skills/list skills/describe skills/call skills/plan sim/reset sim/evidence""".split()
    actions = """robot/move_to robot/move_until robot/grip robot/home skills/run_task
        skills/run_skill pvg/train joint_trajectory_controller/follow_joint_trajectory
        gripper_controller/gripper_cmd""".split()
    wanted = {prefix + name for name in services + [f"{a}/_action/send_goal" for a in actions]}
    wait_until(lambda: wanted <= dict(node.get_service_names_and_types()).keys())
    names = {"sim_driver", "robot_api", "skill_executor", "pvg_trainer"}
    wait_until(lambda: names <= set(node.get_node_names()))
    for topic, kind in {
        "joint_states": "sensor_msgs/msg/JointState",
        "force_torque_sensor_broadcaster/wrench": "geometry_msgs/msg/WrenchStamped",
        "cameras/wrist/color/camera_info": "sensor_msgs/msg/CameraInfo",
        "robot_description": "std_msgs/msg/String",
        "clock": "rosgraph_msgs/msg/Clock",
    }.items():
        [publisher] = node.get_publishers_info_by_topic(prefix + topic)
        assert (publisher.node_name, publisher.topic_type) == ("sim_driver", kind)
    for name in ("robot_api", "skill_executor"):
        used = dict(node.get_client_names_and_types_by_node(name, node.get_namespace()))
        assert not {f"{prefix}sim/reset", f"{prefix}sim/evidence"} & used.keys()


def test_an_episode_over_ros_is_the_episode_in_process(stack, simulator, robot):
    memory, episode = load_memory("default"), Episode("libero_90:48", 1)
    feedback = []
    [remote] = StackBench(stack.node, User(feedback.append)).run([Job(memory, episode)])
    with Executor(memory) as executor:
        local = roll_out(
            simulator, lambda words: executor.run_task(robot, words), episode, time.time
        )
    assert remote.record.success and local.record.success
    assert feedback == remote.record.steps
    motions = [[s.call for s in r.record.steps if s.call in MOTIONS] for r in (remote, local)]
    assert motions[0] == motions[1]
    ends = [
        rollout.evidence.moments[-1].bodies["ketchup_1"].position for rollout in (remote, local)
    ]
    assert ends[0] == pytest.approx(ends[1], abs=0.01)


def test_what_is_seen_is_published_as_detections_and_as_frames(stack):
    stack.world.reset(BASKET, 0)
    look = stack.robot.observe()
    ketchup, heard, frames = stack.robot.locate("ketchup").box, [], Frames()
    things = stack.robot.objects()
    listeners = [  # which come late
        stack.node.create_subscription(Detection3DArray, "robot/detections", heard.append, LATCHED),
        stack.node.create_subscription(TFMessage, "tf", partial(frames.note, False), 100),
    ]
    wait_until(lambda: heard and to_seconds(heard[-1].header.stamp) == pytest.approx(look.time))
    wait_until(lambda: frames.has("objects/ketchup_1"))
    for listener in listeners:
        stack.node.executor.create_task(stack.node.destroy_subscription, listener)
    header, detections = heard[-1].header, {seen.id: seen for seen in heard[-1].detections}
    assert len(detections) == len(things)
    seen = detections["objects/ketchup_1"]
    assert seen.results[0].hypothesis.class_id == "ketchup"
    assert (seen.bbox.size.x, seen.bbox.center.position.y) == (ketchup.length, ketchup.center.y)
    pose = frames.between(header.frame_id, "objects/ketchup_1", 0.0)
    assert pose[:3, 3] == pytest.approx(astuple(ketchup.center))
    assert math.atan2(pose[1, 0], pose[0, 0]) == pytest.approx(ketchup.yaw)


def test_a_second_motion_is_refused_and_a_cancel_ends_the_first(stack, slow_move):
    future, cancel = slow_move
    for call in (stack.robot.home, lambda: stack.robot.grip(0.0)):
        with refused(ErrorCode.BUSY):
            call()
    assert not future.done() and stack.robot.state().jaw_width > 0.07
    cancel.append(True)
    with refused(ErrorCode.CANCELLED):
        future.result(60)


def test_a_stop_ends_the_motion_and_latches_until_resumed(stack, slow_move):
    (operator := Operator(stack.node)).stop()
    try:
        with refused(ErrorCode.STOPPED):
            slow_move[0].result(60)
        with refused(ErrorCode.STOPPED):
            stack.robot.home()
    finally:
        operator.resume(60)
    assert stack.robot.home().outcome == "arrived"


def test_case_9_three_goals_that_look_and_move_while_a_service_keeps_answering(stack):
    run_skill = greeted(LoneAction(stack.node, RunSkill, "skills/run_skill"))
    status, answers = greeted(Service(stack.node, ListSkills, "skills/list")), 0
    for state in range(3):
        stack.world.reset(BASKET, state)
        goal = run_skill.send(RunSkill.Goal(name="pick", arguments='{"thing": "cream cheese"}'))
        result = goal.get_result_async()
        while not result.done():
            answers += bool(status.call(ListSkills.Request(), 30).skills) and not result.done()
            time.sleep(0.2)
        assert "move_to" in [step.call for step in checked(result.result().result).steps]
        assert json.loads(result.result().result.value)["hang"].keys() == {"x", "y", "z"}
    assert answers > 3  # a service that a goal blocks could slip in one before each


def test_case_10_cancels_that_race_completion_each_end_in_one_state(stack):
    stack.world.reset(BASKET, 0)
    grip, rng = greeted(LoneAction(stack.node, Grip, "robot/grip")), random.Random(0)
    delay, endings = 0.02, Counter()
    for _ in range(100):
        goal = grip.send(Grip.Goal(width=0.08))
        result = goal.get_result_async()
        time.sleep(delay * rng.uniform(0.8, 1.2))
        wait_for(goal.cancel_goal_async(), 30, "the cancel")
        ending = wait_for(result, 30, "the result")
        endings[ending.status, ending.result.error_code] += 1
        # Home in on the finishing time, however fast this machine is.
        delay *= 0.8 if ending.status == GoalStatus.STATUS_SUCCEEDED else 1.25
    assert endings.keys() == {
        (GoalStatus.STATUS_SUCCEEDED, ErrorCode.NONE),
        (GoalStatus.STATUS_CANCELED, ErrorCode.CANCELLED),
    }
    stack.nodes.raise_if_ended()
    assert stack.robot.grip(0.04).outcome == "arrived"


def test_the_simulator_outlives_a_task_that_cannot_be_built(stack, tmp_path):
    path = tmp_path / "odd.bddl"
    path.write_text(load_task(BASKET).bddl.replace("- ketchup", "- unicorn"))
    with refused(ErrorCode.INVALID_FILE, "odd.bddl.*unicorn"):
        stack.world.reset(str(path), 0)
    assert stack.robot.grip(0.04).outcome == "arrived"


def test_skills_can_be_described_and_called(stack):
    call = Service(stack.node, CallSkill, "skills/call")
    describe = greeted(Service(stack.node, DescribeSkill, "skills/describe"))
    pick = describe.call(DescribeSkill.Request(name="pick"))
    entry = load_memory("default").entry("pick")
    assert (pick.skill.layer, pick.code) == ("cerebellum", entry.code)
    assert pick.skill.signature.startswith("pick(thing: Detection")
    assert json.loads(pick.parameters) == {n: p.value for n, p in entry.card.parameters.items()}
    with refused(ErrorCode.UNKNOWN_SKILL, "mean 'pick'"):
        describe.call(DescribeSkill.Request(name="pik"))

    stack.world.reset(BASKET, 0)
    arguments = '{"thing": "ketchup", "leans": [0.0]}'
    holds = json.loads(
        call.call(CallSkill.Request(name="choose_grasps", arguments=arguments)).value
    )
    middle = stack.robot.locate("ketchup").box.center
    assert holds[0]["pose"]["position"]["x"] == pytest.approx(middle.x, abs=0.02)


@pytest.mark.parametrize(
    ("joints", "point"),
    [
        (6, {"positions": [0.0] * 6}),
        (7, {"positions": [0.0] * 6}),
        (7, {"positions": [float("nan")] * 7}),
        (7, {"positions": [0.0] * 7, "velocities": [0.1] * 7}),
    ],
)
def test_the_simulated_controller_rejects_what_a_real_one_would(stack, cell, joints, point):
    goal = FollowJointTrajectory.Goal()
    goal.trajectory.joint_names = cell.profile.joints[:joints]
    goal.trajectory.points = [JointTrajectoryPoint(**point)]
    controller = LoneAction(stack.node, FollowJointTrajectory, cell.profile.trajectory_action)
    assert not greeted(controller).send(goal).accepted


def test_the_trainer_node_runs_the_whole_schedule_across_a_cancel(stack, tmp_path):
    """The skill only looks, so episodes are short and search finds nothing to propose."""
    idle = "def run_task(instruction: str) -> None:\n    fail(robot.locate('basket').name)\n"
    save_memory(memory_of(brain_run_task=idle), tmp_path / "idle")
    overrides = {
        "memory": str(tmp_path / "idle"),
        "curve_states": [],
    } | dict.fromkeys(["cerebellum_rounds", "brain_rounds", "rollouts"], 1)
    goal = Train.Goal(scenes=[BASKET], out=str(tmp_path / "run"), overrides=json.dumps(overrides))
    train, events = greeted(LoneAction(stack.node, Train, "pvg/train")), []

    with cancellable(lambda: bool(events)), refused(ErrorCode.CANCELLED):
        checked(train.run(goal, 300, lambda feedback: events.append(feedback.event)))
    assert not (tmp_path / "run" / "memory").exists()

    goal.resume = True
    result = checked(train.run(goal, 300, lambda feedback: events.append(feedback.event)))
    memory = load_memory(result.memory)
    assert memory.sha256 == result.memory_sha256 and result.episodes == 2
    assert [record.summary for record in memory.records[1:]] == [
        f"froze the {layer}; it has edits by hand that no Governor validated"
        for layer in ("cerebellum", "brain")
    ]
    assert "round 2 of 2, brain: 1 episode" in events

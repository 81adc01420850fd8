"""One class serves a kind of gripper's client, and the simulator's server for it."""

import sys
from types import SimpleNamespace

import pytest
from helpers import refused, wait_until

from control_msgs.action import GripperCommand
from skill2real_ros.config import Gripper
from skill2real_ros.core.errors import ErrorCode
from skill2real_ros.core.files import validate
from skill2real_ros.nodes.sim.grippers import gripper_controllers
from skill2real_ros.ros.drivers.controllers import GripperController
from skill2real_ros.ros.grippers.kind import GripperKind, gripper_kind
from skill2real_ros.ros.session import open_node


class Millimetres(GripperKind):
    def actions(self):
        return {self.gripper.action: GripperCommand}

    def goal(self, width):
        goal = GripperCommand.Goal()
        goal.command.position = 1000 * width
        return goal

    def width(self, goal):
        return goal.command.position / 1000

    def result(self, goal, width, reached, failure):
        return GripperCommand.Result(position=1000 * width, reached_goal=reached)


def gripper_of(cell, kind):
    return validate(Gripper, dict(cell.profile.gripper) | {"kind": kind}, "the profile")


@pytest.mark.parametrize("kind", ["my_gripper:Millimetres", "command", "parallel", "franka"])
def test_a_kind_works_the_simulators_jaws_and_a_stall_is_no_fault(cell, monkeypatch, kind):
    monkeypatch.setitem(sys.modules, "my_gripper", SimpleNamespace(Millimetres=Millimetres))
    gripper = gripper_of(cell, kind)
    servos = SimpleNamespace(jaw_width=0.08, jaw_command=0.08)
    arm = SimpleNamespace(time=0.0, servos=servos)
    arm.grip = lambda width: vars(servos).update(jaw_width=max(width, 0.02), jaw_command=width)
    with open_node("jaws", f"/{kind.partition(':')[0]}") as node:
        profile = cell.profile.model_copy(update={"gripper": gripper})
        servers = gripper_controllers(node, arm, profile)
        client = GripperController(node, gripper, 30)

        def tick():
            arm.time += 0.05
            for server in servers:
                node.executor.create_task(server.update)

        for width in (0.03, 0.01, 0.0):
            client.grip(width)
            wait_until(lambda: tick() or not client.busy())
            assert servos.jaw_command == pytest.approx(width)
        with refused(ErrorCode.GOAL_REJECTED):
            client.grip(0.2)


@pytest.mark.parametrize(
    ("kind", "cause"),
    [
        ("paralel", "command, parallel, franka, none or MODULE:CLASS"),
        ("absent:Kind", "No module named 'absent'"),
        ("math:pi", "is no GripperKind"),
    ],
)
def test_a_faulty_kind_is_refused_with_its_cause(cell, kind, cause):
    with refused(ErrorCode.INVALID_FILE, cause):
        gripper_kind(gripper_of(cell, kind))

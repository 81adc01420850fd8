"""control_msgs/ParallelGripperCommand. It commands the first joint, and a stall is a success."""

from typing import Any

from sensor_msgs.msg import JointState

from control_msgs.action import ParallelGripperCommand
from skill2real_ros.ros.grippers.kind import GripperKind


class Kind(GripperKind):
    def actions(self) -> dict[str, Any]:
        return {self.gripper.action: ParallelGripperCommand}

    def goal(self, width: float) -> Any:
        command = self._state(width)
        command.effort = [self.gripper.force] if self.gripper.force else []
        return ParallelGripperCommand.Goal(command=command)

    def width(self, goal: Any) -> float:
        if len(goal.command.position) != 1:
            raise ValueError("it needs exactly one position")
        return self.gripper.width({self.joint: goal.command.position[0]})

    def result(self, goal: Any, width: float, reached: bool, failure: str) -> Any:
        return ParallelGripperCommand.Result(
            state=self._state(width), reached_goal=reached, stalled=not (reached or failure)
        )

    def _state(self, width: float) -> Any:
        return JointState(name=[self.joint], position=[self.position(width)])

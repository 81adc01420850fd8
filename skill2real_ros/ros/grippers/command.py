"""control_msgs/GripperCommand. Positions are the first joint's, and a stall is a success."""

from typing import Any

from control_msgs.action import GripperCommand
from skill2real_ros.ros.grippers.kind import GripperKind


class Kind(GripperKind):
    def actions(self) -> dict[str, Any]:
        return {self.gripper.action: GripperCommand}

    def goal(self, width: float) -> Any:
        goal = GripperCommand.Goal()
        goal.command.position, goal.command.max_effort = self.position(width), self.gripper.force
        return goal

    def width(self, goal: Any) -> float:
        return self.gripper.width({self.joint: goal.command.position})

    def result(self, goal: Any, width: float, reached: bool, failure: str) -> Any:
        return GripperCommand.Result(
            position=self.position(width), reached_goal=reached, stalled=not (reached or failure)
        )

"""A Franka hand. `move` fails if something is in the way, and only `grasp` squeezes."""

from typing import Any

from franka_msgs.action import Grasp, Move
from skill2real_ros.ros.grippers.kind import GripperKind


class Kind(GripperKind):
    def actions(self) -> dict[str, Any]:
        return {f"{self.gripper.action}/move": Move, f"{self.gripper.action}/grasp": Grasp}

    def goal(self, width: float) -> Any:
        gripper = self.gripper
        if width >= gripper.tolerance:
            return Move.Goal(width=width, speed=gripper.speed)
        # Whatever width it stops at is a grasp; otherwise the hand calls that a failure.
        goal = Grasp.Goal(width=width, speed=gripper.speed, force=gripper.force)
        goal.epsilon.inner = goal.epsilon.outer = gripper.max_width
        return goal

    def failure(self, result: Any) -> str:
        return result.error  # a hand that is merely in something's way gives no reason

    def width(self, goal: Any) -> float:
        return goal.width

    def succeeded(self, goal: Any, width: float, reached: bool) -> bool:
        if isinstance(goal, Move.Goal):
            return reached
        return -goal.epsilon.inner < width - goal.width < goal.epsilon.outer

    def result(self, goal: Any, width: float, reached: bool, failure: str) -> Any:
        action = Move if isinstance(goal, Move.Goal) else Grasp
        success = not failure and self.succeeded(goal, width, reached)
        return action.Result(success=success, error=failure)

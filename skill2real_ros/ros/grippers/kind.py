"""A kind of gripper action: its messages, for the client and for the simulator's server alike."""

import pkgutil
from abc import ABC, abstractmethod
from typing import Any

from skill2real_ros.config import Gripper
from skill2real_ros.core.files import invalid_file


class GripperKind(ABC):
    """Widths are in metres."""

    def __init__(self, gripper: Gripper) -> None:
        self.gripper = gripper

    @abstractmethod
    def actions(self) -> dict[str, Any]:
        """Each action's type, by its name."""

    @abstractmethod
    def goal(self, width: float) -> Any:
        """Of one of those types."""

    def failure(self, result: Any) -> str:
        """Why a goal was aborted. Empty if the jaws only stalled on something."""
        return "" if result.stalled else "its goal was aborted"

    @abstractmethod
    def width(self, goal: Any) -> float:
        """That a goal asks for. Raises ValueError to reject it."""

    def succeeded(self, goal: Any, width: float, reached: bool) -> bool:
        """With the jaws at rest at `width`, which they `reached` or stalled at."""
        return True

    @abstractmethod
    def result(self, goal: Any, width: float, reached: bool, failure: str) -> Any: ...

    @property
    def joint(self) -> str:
        """The one that the action commands."""
        return next(iter(self.gripper.joints))

    def position(self, width: float) -> float:
        return self.gripper.positions(width)[self.joint]


def gripper_kind(gripper: Gripper) -> GripperKind:
    """Only the kind in use is imported, since a vendor's messages may not be installed."""
    name = gripper.kind if ":" in gripper.kind else f"{__package__}.{gripper.kind}:Kind"
    try:
        kind = pkgutil.resolve_name(name)
    except (ImportError, AttributeError) as error:
        raise invalid_file("the robot's profile", f"gripper.kind {gripper.kind}: {error}") from None
    if not (isinstance(kind, type) and issubclass(kind, GripperKind)):
        raise invalid_file("the robot's profile", f"gripper.kind {name} is no GripperKind")
    return kind(gripper)

"""What the robot shows of its thinking to whoever watches. This one shows nothing."""

from collections.abc import Callable, Mapping, Sequence

from skill2real_ros.config import Cell
from skill2real_ros.core.driver import Array, Frame
from skill2real_ros.core.hull import PlacedHull
from skill2real_ros.core.types import Detection, Grasp

Bodies = Callable[[], list[PlacedHull]]


class Display:
    def cell(self, cell: Cell) -> None:
        """Its places may have changed."""

    def look(self, frames: Mapping[str, Frame], arms: Bodies = list) -> None:
        """`arms` gives the shapes of the robot itself, which the images show too."""

    def objects(self, found: Sequence[Detection]) -> None:
        pass

    def grasps(self, candidates: Sequence[Grasp]) -> None:
        pass

    def paths(self, lines: Sequence[Array]) -> None:
        """Of each tool, in the motion that is about to run."""
